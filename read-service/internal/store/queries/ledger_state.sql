-- name: GetLedgerStatus :one
SELECT clock_timestamp()::timestamptz AS now, epoch, partitions, server_run()::text AS server, (mode = 'verify')::boolean AS closed
FROM ledger_state, mode_in_force WHERE only_row;

-- name: IsStandby :one
SELECT pg_is_in_recovery()::boolean;
