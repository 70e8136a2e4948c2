-- name: RequestVerification :one
-- Adds a verification, or returns the id of the one that has not started yet.
INSERT INTO verifications (id) VALUES (@wanted)
ON CONFLICT ((true)) WHERE started_at IS NULL DO UPDATE SET started_at = NULL RETURNING id;

-- name: GetVerification :one
SELECT id, created_at, finished_at, progress, findings FROM verifications WHERE id = @wanted;

-- name: ListVerifications :many
-- Leaves the findings out.
SELECT id, created_at, finished_at, progress, 'null'::json AS findings
FROM verifications WHERE id < @before ORDER BY id DESC LIMIT @most;

-- name: StartOldestVerification :one
-- Returns the oldest verification that has not finished, and notes that it has started.
UPDATE verifications SET started_at = coalesce(started_at, now())
WHERE id = (SELECT v.id FROM verifications v WHERE v.finished_at IS NULL ORDER BY v.id LIMIT 1)
RETURNING id, created_at, finished_at, progress, findings;

-- name: SaveVerification :exec
UPDATE verifications SET progress = @progress, findings = @findings, finished_at = CASE WHEN @done::boolean THEN now() END
WHERE id = @id;
