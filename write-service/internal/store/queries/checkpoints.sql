-- name: GetNewestCheckpointNumber :one
SELECT coalesce(max(number), 0)::bigint FROM checkpoints;

-- name: GetCheckpointAfter :one
SELECT number, statement, signature FROM checkpoints WHERE number > @after ORDER BY number LIMIT 1;

-- name: AddCheckpoint :exec
INSERT INTO checkpoints (number, statement, signature) VALUES (@number, @statement, @signature);

-- name: GetCommitHorizon :one
-- Returns a number below which every commit has ended. There is no row after the ledger has
-- moved to another server, until a service has taken it over.
SELECT ended FROM commit_horizon;
