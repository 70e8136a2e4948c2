-- name: StartEpoch :one
-- Zero partitions keeps the present number.
UPDATE ledger_state
SET epoch = greatest(epoch + 1, extract(epoch FROM now()) * 1000), partitions = coalesce(nullif(@partitions::integer, 0), partitions)
WHERE only_row RETURNING epoch;

-- name: IsStandby :one
-- It reads a table, so it fails on a database that holds no ledger.
SELECT pg_is_in_recovery()::boolean AS standby FROM ledger_state WHERE only_row;
