-- Records how tries ended, at $7. A failure counts only if nobody has claimed the notification
-- since, and leaves a dead letter if it has no pause. An acceptance counts however late.
WITH ended AS (
    SELECT * FROM unnest($1::uuid[], $2::text[], $3::integer[], $4::boolean[], $5::text[], $6::interval[])
        AS e (transfer_id, kind, try, accepted, error, pause)
), failed AS (
    UPDATE notification_queue q SET due_at = $7::timestamptz + e.pause, changed_at = $7, last_error = e.error
    FROM ended e
    WHERE (q.transfer_id, q.kind, q.tries) = (e.transfer_id, e.kind, e.try) AND NOT e.accepted
), delivered AS (
    DELETE FROM notification_queue q USING ended e
    WHERE (q.transfer_id, q.kind) = (e.transfer_id, e.kind) AND e.accepted
)
INSERT INTO notified_transfers AS n (transfer_id, sent_at, received_at, failed_at, returned_at, reversed_at, enrolled_at)
SELECT transfer_id, max($7) FILTER (WHERE kind = 'sent'), max($7) FILTER (WHERE kind = 'received'),
       max($7) FILTER (WHERE kind = 'failed'), max($7) FILTER (WHERE kind = 'returned'),
       max($7) FILTER (WHERE kind = 'reversed'), max($7) FILTER (WHERE kind = 'enrolled')
FROM ended WHERE accepted GROUP BY transfer_id ORDER BY transfer_id
ON CONFLICT (transfer_id) DO UPDATE
SET sent_at = coalesce(n.sent_at, excluded.sent_at), received_at = coalesce(n.received_at, excluded.received_at),
    failed_at = coalesce(n.failed_at, excluded.failed_at), returned_at = coalesce(n.returned_at, excluded.returned_at),
    reversed_at = coalesce(n.reversed_at, excluded.reversed_at), enrolled_at = coalesce(n.enrolled_at, excluded.enrolled_at)
