-- name: GetLedgerStatus :one
SELECT clock_timestamp()::timestamptz AS now, epoch, partitions, server_run()::text AS server, (mode = 'verify')::boolean AS closed,
       b.bank_code, b.time_zone
FROM ledger_state s, mode_in_force, bank_settings b WHERE s.only_row AND b.only_row;

-- name: IsStandby :one
SELECT pg_is_in_recovery()::boolean;
