-- Takes up to $1 notifications that are due at $3, by putting them off by $2. If the taker
-- dies they fall due again. This is a write, so what it returns is on a synchronous standby.
WITH due AS MATERIALIZED (
    SELECT transfer_id, kind FROM notification_queue WHERE due_at <= $3::timestamptz
    ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE notification_queue q SET due_at = $3 + $2::interval, tries = tries + 1
FROM due WHERE (q.transfer_id, q.kind) = (due.transfer_id, due.kind)
RETURNING q.transfer_id, q.kind, q.tries, q.body
