-- Gives the oldest $1 dead letters a whole set of tries again.
WITH dead AS MATERIALIZED (
    SELECT transfer_id, kind FROM notification_queue WHERE due_at IS NULL
    ORDER BY transfer_id, kind LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE notification_queue q SET due_at = now(), changed_at = now(), tries = 0
FROM dead WHERE (q.transfer_id, q.kind) = (dead.transfer_id, dead.kind)
RETURNING q.transfer_id, q.kind
