-- name: LockClearingAccount :one
SELECT id FROM accounts WHERE number = @number::text FOR NO KEY UPDATE;

-- name: CloseSettlementDays :exec
-- Closes every day up to a date that is still open. A day starts at the entry where the day
-- before it ended, which is before midnight if an operator closed that day early.
WITH latest AS (
    SELECT d.day, CASE d.clearing_id WHEN @clearing_id::uuid THEN d.last_sequence_no ELSE 0 END AS last_sequence_no
    FROM settlement_days d ORDER BY d.day DESC LIMIT 1
), first_open AS (
    SELECT coalesce((SELECT latest.day + 1 FROM latest),
                    least(@through::date, (SELECT (e.posted_at AT TIME ZONE bank_time_zone())::date FROM ledger_entries e
                                           WHERE e.account_id = @clearing_id::uuid AND e.sequence_no = 1))) AS day,
           coalesce((SELECT latest.last_sequence_no FROM latest), 0) AS after_sequence_no
), ends AS (
    SELECT f.day + n AS day, f.after_sequence_no,
           greatest(f.after_sequence_no, first_entry_since(@clearing_id::uuid, (f.day + n + 1)::timestamp AT TIME ZONE bank_time_zone()) - 1) AS last_sequence_no
    FROM first_open f, generate_series(0, (@through::date) - f.day) AS n
)
INSERT INTO settlement_days (day, clearing_id, currency, after_sequence_no, last_sequence_no, closed_at)
SELECT ends.day, @clearing_id::uuid, @currency::text, lag(ends.last_sequence_no, 1, ends.after_sequence_no) OVER (ORDER BY ends.day), ends.last_sequence_no, clock_timestamp()
FROM ends;

-- name: GetSettlementDay :one
SELECT * FROM settlement_days WHERE day = @day;

-- name: ListSettlementDays :many
SELECT * FROM settlement_days WHERE day < @before ORDER BY day DESC LIMIT sqlc.arg(max_rows)::integer;

-- name: ListUnsettledDays :many
SELECT * FROM settlement_days WHERE settled_at IS NULL ORDER BY day;

-- name: MarkDayComputed :exec
UPDATE settlement_days SET computed_at = now() WHERE day = @day;

-- name: MarkDaySettled :exec
UPDATE settlement_days SET settled_at = now() WHERE day = @day;
