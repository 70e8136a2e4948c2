-- Closes the days up to $2 that are still open, for clearing account $1 in currency $3.
-- A day starts where the one before it ended, which can be before midnight.
WITH latest AS (
    SELECT day, CASE clearing_id WHEN $1 THEN last_sequence_no ELSE 0 END AS last_sequence_no FROM settlement_days ORDER BY day DESC LIMIT 1
), first_open AS (
    SELECT coalesce((SELECT day + 1 FROM latest),
                    least($2::date, (SELECT (posted_at AT TIME ZONE interval '9 hours')::date FROM ledger_entries WHERE account_id = $1 AND sequence_no = 1))) AS day,
           coalesce((SELECT last_sequence_no FROM latest), 0) AS after_sequence_no
), ends AS (
    SELECT day + n AS day, after_sequence_no,
           greatest(after_sequence_no, first_entry_since($1, (day + n + 1)::timestamp AT TIME ZONE interval '9 hours') - 1) AS last_sequence_no
    FROM first_open, generate_series(0, $2::date - day) AS n
)
INSERT INTO settlement_days (day, clearing_id, currency, after_sequence_no, last_sequence_no, closed_at)
SELECT day, $1, $3, lag(last_sequence_no, 1, after_sequence_no) OVER (ORDER BY day), last_sequence_no, clock_timestamp() FROM ends
