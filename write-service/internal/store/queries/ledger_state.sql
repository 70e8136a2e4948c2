-- name: StartEpoch :one
-- Zero partitions keeps the present number. A clock that was ahead may have left notified periods
-- that reach into the future, where they would cover what has yet to happen.
WITH shortened AS (
    UPDATE notified_periods SET through = now() WHERE through > now()
)
UPDATE ledger_state
SET epoch = greatest(epoch + 1, extract(epoch FROM now()) * 1000), partitions = coalesce(nullif(@partitions::integer, 0), partitions)
WHERE only_row RETURNING epoch;

-- name: IsStandby :one
-- It reads a table, so it fails on a database that holds no ledger.
SELECT pg_is_in_recovery()::boolean AS standby FROM ledger_state WHERE only_row;
