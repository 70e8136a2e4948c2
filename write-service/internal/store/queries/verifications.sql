-- name: RequestVerification :one
-- Adds a verification, or returns the id of the one that has not started yet.
INSERT INTO verifications (id) VALUES (@wanted)
ON CONFLICT ((true)) WHERE started_at IS NULL DO UPDATE SET started_at = NULL RETURNING id;

-- name: GetVerification :one
SELECT id, created_at, finished_at, progress, signature, findings FROM verifications WHERE id = @wanted;

-- name: ListVerifications :many
-- Leaves the findings out.
SELECT id, created_at, finished_at, progress, signature, 'null'::json AS findings
FROM verifications WHERE id < @before ORDER BY id DESC LIMIT @most;

-- name: StartOldestVerification :one
-- Returns the oldest verification that has not finished, and notes that it has started.
UPDATE verifications SET started_at = coalesce(started_at, now())
WHERE id = (SELECT v.id FROM verifications v WHERE v.finished_at IS NULL ORDER BY v.id LIMIT 1)
RETURNING id, created_at, finished_at, progress, signature, findings;

-- name: SaveVerification :exec
UPDATE verifications SET progress = @progress, signature = @signature, findings = @findings, finished_at = CASE WHEN @done::boolean THEN now() END
WHERE id = @id;

-- name: DeleteOldVerifications :exec
-- One that found something stays, and so does the last to have ended.
DELETE FROM verifications v
WHERE v.finished_at < @before::timestamptz AND json_array_length(v.findings) = 0
  AND v.id < (SELECT l.id FROM verifications l WHERE l.finished_at IS NOT NULL ORDER BY l.id DESC LIMIT 1);

-- name: GetRoutineVerification :one
SELECT progress, signature, server_run()::text AS server FROM routine_verification WHERE only_row;

-- name: SaveRoutineVerification :execrows
-- It changes no row if the server has started again, or is another.
UPDATE routine_verification SET progress = @progress, signature = @signature WHERE only_row AND server_run() = @server::text;
