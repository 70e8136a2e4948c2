-- name: FinishNotificationBundles :exec
-- Finishes bundles, and queues those of their members whose first try failed. Rows go in in one
-- order, so that two workers who add the same notifications cannot deadlock.
WITH finished AS (
    UPDATE notification_bundles SET status = 'finished', due_at = NULL WHERE id = ANY (@bundles::uuid[])
), failures AS (
    SELECT unnest(@subjects::uuid[]) AS transfer_id, unnest(@kinds::text[]) AS kind, unnest(@bodies::bytea[]) AS body,
           unnest(@statuses::text[]) AS status, unnest(@answers::text[]) AS answer, unnest(@pauses::interval[]) AS pause
)
INSERT INTO notification_queue (transfer_id, kind, body, due_at, changed_at, tries, last_error, bundled)
SELECT transfer_id, kind, body, CASE status WHEN 'pending' THEN (@now::timestamptz) + pause END, @now::timestamptz, 1, answer, true
FROM failures ORDER BY 1, 2
ON CONFLICT DO NOTHING;

-- name: CountUndeliveredNotifications :one
SELECT (SELECT count(*) FROM (SELECT FROM notification_queue WHERE due_at IS NOT NULL ORDER BY due_at LIMIT @max_counted::integer) p)::integer AS failing,
       (SELECT coalesce(sum(size), 0) FROM (SELECT size FROM notification_bundles WHERE NOT bulk AND due_at IS NOT NULL ORDER BY due_at LIMIT @max_counted::integer) l)::integer AS live,
       coalesce(sum(size), 0)::integer AS bulk, count(*)::integer AS bulk_bundles
FROM (SELECT size FROM notification_bundles WHERE bulk AND due_at IS NOT NULL ORDER BY due_at LIMIT @max_bulk_bundles::integer) b;

-- name: CountDeadLetters :one
SELECT count(*)::integer FROM (SELECT FROM notification_queue WHERE due_at IS NULL LIMIT @max_counted::integer) d;

-- name: DeleteOldDeadLetters :many
-- Deletes some dead letters that have waited too long, and some of the oldest if there are too many.
WITH old AS MATERIALIZED (
    (SELECT q.transfer_id, q.kind FROM notification_queue q WHERE q.due_at IS NULL
     ORDER BY q.transfer_id DESC, q.kind DESC OFFSET @most_kept::integer LIMIT @max_rows::integer)
    UNION
    (SELECT q.transfer_id, q.kind FROM notification_queue q WHERE q.due_at IS NULL AND q.changed_at < @died_before::timestamptz
     ORDER BY q.transfer_id, q.kind LIMIT @max_rows::integer)
)
DELETE FROM notification_queue d USING old WHERE (d.transfer_id, d.kind) = (old.transfer_id, old.kind) AND d.due_at IS NULL
RETURNING d.transfer_id, d.kind, d.body;

-- name: ClaimDueNotifications :many
-- Takes the notifications that are due, by putting them off for the length of a lease. If the
-- sender dies they fall due again. This is a write, so what it returns is on a synchronous standby.
WITH due AS MATERIALIZED (
    SELECT transfer_id, kind FROM notification_queue WHERE due_at <= @now::timestamptz
    ORDER BY due_at LIMIT @max_rows FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE notification_queue q SET due_at = (@now::timestamptz) + (@lease::interval), tries = tries + 1
FROM due WHERE (q.transfer_id, q.kind) = (due.transfer_id, due.kind)
RETURNING q.transfer_id, q.kind, q.tries, q.body;

-- name: RecordNotificationResults :exec
-- Records the status that each try left its notification in. A failure counts only if nobody has
-- claimed the notification since. A delivery counts however late it is reported.
WITH results AS (
    SELECT unnest(@subjects::uuid[]) AS transfer_id, unnest(@kinds::text[]) AS kind, unnest(@tries::integer[]) AS try,
           unnest(@statuses::text[]) AS status, unnest(@answers::text[]) AS answer, unnest(@pauses::interval[]) AS pause
), failed AS (
    UPDATE notification_queue q
    SET due_at = CASE r.status WHEN 'pending' THEN (@now::timestamptz) + r.pause END, changed_at = @now::timestamptz, last_error = r.answer
    FROM results r
    WHERE (q.transfer_id, q.kind, q.tries) = (r.transfer_id, r.kind, r.try) AND r.status <> 'delivered'
), delivered AS (
    DELETE FROM notification_queue q USING results r
    WHERE (q.transfer_id, q.kind) = (r.transfer_id, r.kind) AND r.status = 'delivered'
    RETURNING q.transfer_id, q.kind, q.bundled
)
INSERT INTO notified_transfers AS n (transfer_id, sent_at, received_at, failed_at, returned_at, reversed_at, enrolled_at, revoked_at, accepted_at, finished_at)
SELECT transfer_id, max(at) FILTER (WHERE kind = 'sent'), max(at) FILTER (WHERE kind = 'received'),
       max(at) FILTER (WHERE kind = 'failed'), max(at) FILTER (WHERE kind = 'returned'),
       max(at) FILTER (WHERE kind = 'reversed'), max(at) FILTER (WHERE kind = 'enrolled'), max(at) FILTER (WHERE kind = 'revoked'),
       max(at) FILTER (WHERE kind = 'accepted'), max(at) FILTER (WHERE kind = 'finished')
FROM (SELECT transfer_id, kind, @now::timestamptz AS at FROM delivered WHERE NOT bundled) d GROUP BY transfer_id ORDER BY transfer_id
ON CONFLICT (transfer_id) DO UPDATE
SET sent_at = coalesce(n.sent_at, excluded.sent_at), received_at = coalesce(n.received_at, excluded.received_at),
    failed_at = coalesce(n.failed_at, excluded.failed_at), returned_at = coalesce(n.returned_at, excluded.returned_at),
    reversed_at = coalesce(n.reversed_at, excluded.reversed_at), enrolled_at = coalesce(n.enrolled_at, excluded.enrolled_at),
    revoked_at = coalesce(n.revoked_at, excluded.revoked_at), accepted_at = coalesce(n.accepted_at, excluded.accepted_at),
    finished_at = coalesce(n.finished_at, excluded.finished_at);

-- name: RescheduleStrandedNotifications :exec
WITH bundles AS (
    UPDATE notification_bundles SET due_at = @now WHERE id = ANY (ARRAY(
        SELECT b.id FROM notification_bundles b WHERE b.bulk IN (false, true) AND b.due_at > @due_after LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED))
)
UPDATE notification_queue SET due_at = @now WHERE (transfer_id, kind) IN (
    SELECT q.transfer_id, q.kind FROM notification_queue q WHERE q.due_at > @due_after LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED);

-- name: RequeueDeadLetter :execrows
UPDATE notification_queue SET due_at = now(), changed_at = now(), tries = 0
WHERE transfer_id = @subject::uuid AND kind = @kind AND due_at IS NULL;

-- name: RequeueOldestDeadLetters :many
WITH dead AS MATERIALIZED (
    SELECT transfer_id, kind FROM notification_queue WHERE due_at IS NULL
    ORDER BY transfer_id, kind LIMIT @max_rows FOR NO KEY UPDATE SKIP LOCKED
)
UPDATE notification_queue q SET due_at = now(), changed_at = now(), tries = 0
FROM dead WHERE (q.transfer_id, q.kind) = (dead.transfer_id, dead.kind)
RETURNING q.transfer_id, q.kind;

-- name: ListNotificationRows :many
-- Those notifications of some subjects that have rows of their own.
SELECT subject::uuid, kind::text, status::text, changed_at::timestamptz, due_at::timestamptz, tries::integer, last_error::text
FROM unnest(@subjects::uuid[]) subject, notifications_of(subject) n (kind, status, changed_at, due_at, tries, last_error);

-- name: ListSubjectsOfRetries :many
WITH pending AS MATERIALIZED ( -- which are few, however many dead letters lie among them
    SELECT transfer_id FROM notification_queue WHERE due_at IS NOT NULL ORDER BY due_at
)
SELECT DISTINCT transfer_id::uuid FROM pending WHERE transfer_id <= @newest::uuid ORDER BY 1 DESC LIMIT @max_rows::integer;

-- name: ListSubjectsOfDeadLetters :many
SELECT DISTINCT transfer_id::uuid FROM notification_queue WHERE due_at IS NULL AND transfer_id <= @newest::uuid ORDER BY 1 DESC LIMIT @max_rows::integer;

-- name: ListSubjectsInLedger :many
-- The newest of all the things that a notification can be about.
SELECT id::uuid FROM (
    (SELECT t.id FROM transfers t WHERE t.id <= @newest::uuid ORDER BY t.id DESC LIMIT @max_rows::integer)
    UNION ALL
    (SELECT l.id FROM voucher_legs l WHERE l.id <= @newest::uuid ORDER BY l.id DESC LIMIT @max_rows::integer)
    UNION ALL
    (SELECT b.id FROM batches b WHERE b.id <= @newest::uuid ORDER BY b.id DESC LIMIT @max_rows::integer)
    UNION ALL
    (SELECT d.id FROM devices d WHERE d.id <= @newest::uuid ORDER BY d.id DESC LIMIT @max_rows::integer)
) subjects ORDER BY id DESC LIMIT @max_rows::integer;

-- name: ListTransfersToNotify :many
-- The transfers, and their accounts' owners.
SELECT t.id, t.rail, t.amount, t.currency, t.steps, t.created_at, t.source_account_id, t.destination_account_id, t.batch_id,
       t.standing_order_id, coalesce(t.fee, 0)::bigint AS fee,
       (t.network -> 'refund')::json AS refund,
       (SELECT owner_id FROM accounts WHERE id = t.source_account_id) AS sender,
       (SELECT owner_id FROM accounts WHERE id = t.destination_account_id) AS recipient
FROM transfers t WHERE t.id = ANY (@transfers::uuid[]) AND t.period >= first_period_with(@oldest::uuid) ORDER BY t.id DESC;

-- name: ListDevicesToNotify :many
-- The devices, and when each was enrolled and revoked.
SELECT d.id, d.customer_id, d.created_at, x.revoked_at
FROM devices d LEFT JOIN device_details x ON x.device_id = d.id
WHERE d.id = ANY (sqlc.slice(devices)) ORDER BY d.id DESC;

-- name: ListNotificationSubjects :many
-- The newest ledger transactions, transfers, devices and batches in a range of ids. A transfer that has not
-- failed names no subject, since its ledger transactions do. Only a back end's transaction counts its legs.
(SELECT id, transfer_id, NULL::uuid AS device_id,
        (SELECT count(*) FROM voucher_legs l WHERE l.transaction_id = x.id AND x.transfer_id IS NULL)::integer AS legs, false AS is_batch
 FROM ledger_transactions x
 WHERE id >= @first::uuid AND id < @before::uuid ORDER BY id DESC LIMIT @max_rows::integer)
UNION ALL
(SELECT id, CASE status WHEN 'FAILED' THEN id END, NULL, 0, false FROM transfers
 WHERE id >= @first::uuid AND id < @before::uuid ORDER BY id DESC LIMIT @max_rows::integer)
UNION ALL
(SELECT id, NULL, NULL, 0, true FROM batches WHERE id >= @first::uuid AND id < @before::uuid ORDER BY id DESC LIMIT @max_rows::integer)
UNION ALL
(SELECT id, NULL, id, 0, false FROM devices WHERE id >= @first::uuid AND id < @before::uuid ORDER BY id DESC LIMIT @max_rows::integer)
ORDER BY id DESC LIMIT @max_rows::integer;
