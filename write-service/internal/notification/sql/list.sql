-- Up to $4 notifications with status $1, or any if that is empty, that come before
-- ($2, $3). Each status finds its transfers by its own index.
WITH pending AS MATERIALIZED ( -- which are few, however many dead letters lie among them
    SELECT transfer_id, kind FROM notification_queue WHERE $1 IN ('', 'pending') AND due_at IS NOT NULL ORDER BY due_at
), candidates AS (
    (SELECT transfer_id FROM pending
     WHERE (transfer_id, kind) < ($2, $3) ORDER BY transfer_id DESC LIMIT $4)
    UNION
    (SELECT transfer_id FROM notification_queue
     WHERE $1 IN ('', 'dead') AND due_at IS NULL AND (transfer_id, kind) < ($2, $3) ORDER BY transfer_id DESC LIMIT $4)
    UNION
    (SELECT transfer_id FROM notified_transfers -- one more, since the first may have nothing left to show
     WHERE $1 IN ('', 'delivered') AND transfer_id <= $2 ORDER BY transfer_id DESC LIMIT $4 + 1)
)
SELECT c.transfer_id, n.* FROM candidates c, notifications_of(c.transfer_id) n
WHERE $1 IN ('', n.status) AND (c.transfer_id, n.kind) < ($2, $3)
ORDER BY c.transfer_id DESC, n.kind DESC LIMIT $4
