-- name: GetCutoff :one
SELECT reached FROM ledger_cutoff WHERE only_row;

-- name: AnnounceCutoff :one
-- Announces the present time, unless another process has just done so or the ledger is a restored one
-- that nobody has taken over. It goes back only from a time that a wrong clock left in the future.
-- Neither this nor ReachCutoff waits for a disk or a standby, since a cut-off that is lost is soon reached again.
UPDATE ledger_cutoff
SET announced = t.now, reached = least(reached, t.now)
FROM (SELECT least(@trusted_now::timestamptz, clock_timestamp()) AS now) t
WHERE only_row AND (announced < t.now - (@rest::interval) OR announced > greatest(@trusted_now::timestamptz, clock_timestamp()) + (@max_lead::interval))
  AND NOT (SELECT recovered FROM mode_in_force) AND set_config('synchronous_commit', 'off', true) = 'off'
RETURNING announced;

-- name: ReachCutoff :exec
UPDATE ledger_cutoff SET reached = @announced::timestamptz
WHERE only_row AND reached < @announced AND announced >= @announced AND set_config('synchronous_commit', 'off', true) = 'off';

-- name: ListAccountLockers :many
-- Returns the open transactions that have locked or written a row of accounts. Each keeps its
-- lock on the table until its commit can be seen, and a synchronous standby has it.
SELECT DISTINCT virtualtransaction::text FROM pg_catalog.pg_locks
WHERE database = (SELECT d.oid FROM pg_catalog.pg_database d WHERE d.datname = current_database())
  AND relation = 'accounts'::regclass AND mode IN ('RowShareLock', 'RowExclusiveLock') AND granted;
