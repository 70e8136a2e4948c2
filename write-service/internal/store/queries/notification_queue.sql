-- name: AddNotifications :exec
-- Rows go in in one order, so that two consumers who add the same notifications cannot deadlock.
INSERT INTO notification_queue (transfer_id, kind, body, due_at, changed_at)
SELECT unnest(@subjects::uuid[]), unnest(@kinds::text[]), unnest(@bodies::bytea[]), @now::timestamptz, @now::timestamptz ORDER BY 1, 2
ON CONFLICT DO NOTHING;

-- name: CountUndeliveredNotifications :one
SELECT (SELECT count(*) FROM (SELECT FROM notification_queue WHERE due_at IS NOT NULL ORDER BY due_at LIMIT @max_counted::integer) p)::integer AS pending,
       (SELECT count(*) FROM (SELECT FROM notification_queue WHERE due_at IS NULL LIMIT @max_counted::integer) d)::integer AS dead;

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
)
INSERT INTO notified_transfers AS n (transfer_id, sent_at, received_at, failed_at, returned_at, reversed_at, enrolled_at, revoked_at, accepted_at, finished_at)
SELECT transfer_id, max(at) FILTER (WHERE kind = 'sent'), max(at) FILTER (WHERE kind = 'received'),
       max(at) FILTER (WHERE kind = 'failed'), max(at) FILTER (WHERE kind = 'returned'),
       max(at) FILTER (WHERE kind = 'reversed'), max(at) FILTER (WHERE kind = 'enrolled'), max(at) FILTER (WHERE kind = 'revoked'),
       max(at) FILTER (WHERE kind = 'accepted'), max(at) FILTER (WHERE kind = 'finished')
FROM (SELECT transfer_id, kind, @now::timestamptz AS at FROM results WHERE status = 'delivered') d GROUP BY transfer_id ORDER BY transfer_id
ON CONFLICT (transfer_id) DO UPDATE
SET sent_at = coalesce(n.sent_at, excluded.sent_at), received_at = coalesce(n.received_at, excluded.received_at),
    failed_at = coalesce(n.failed_at, excluded.failed_at), returned_at = coalesce(n.returned_at, excluded.returned_at),
    reversed_at = coalesce(n.reversed_at, excluded.reversed_at), enrolled_at = coalesce(n.enrolled_at, excluded.enrolled_at),
    revoked_at = coalesce(n.revoked_at, excluded.revoked_at), accepted_at = coalesce(n.accepted_at, excluded.accepted_at),
    finished_at = coalesce(n.finished_at, excluded.finished_at);

-- name: RescheduleStrandedNotifications :exec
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

-- name: ListNotificationsAbout :many
SELECT @subject::uuid AS subject, kind::text, status::text, changed_at::timestamptz, due_at::timestamptz, tries::integer, last_error::text
FROM notifications_of(@subject::uuid) n (kind, status, changed_at, due_at, tries, last_error)
ORDER BY kind DESC;

-- name: ListNotifications :many
-- A page of the notifications that have a status, or any status if that is empty, newest subject
-- first. Each status finds its subjects by an index of its own.
WITH pending AS MATERIALIZED ( -- which are few, however many dead letters lie among them
    SELECT transfer_id, kind FROM notification_queue WHERE @status::text IN ('', 'pending') AND due_at IS NOT NULL ORDER BY due_at
), candidates AS (
    (SELECT transfer_id FROM pending
     WHERE (transfer_id, kind) < (@before_subject::uuid, @before_kind::text) ORDER BY transfer_id DESC LIMIT @max_rows::integer)
    UNION
    (SELECT transfer_id FROM notification_queue
     WHERE @status::text IN ('', 'dead') AND due_at IS NULL AND (transfer_id, kind) < (@before_subject::uuid, @before_kind::text)
     ORDER BY transfer_id DESC LIMIT @max_rows::integer)
    UNION
    (SELECT transfer_id FROM notified_transfers -- one more, since the first may have nothing left to show
     WHERE @status::text IN ('', 'delivered') AND transfer_id <= @before_subject::uuid ORDER BY transfer_id DESC LIMIT (@max_rows::integer) + 1)
)
SELECT c.transfer_id::uuid AS subject, kind::text, status::text, changed_at::timestamptz, due_at::timestamptz, tries::integer, last_error::text
FROM candidates c, notifications_of(c.transfer_id) n (kind, status, changed_at, due_at, tries, last_error)
WHERE @status::text IN ('', n.status) AND (c.transfer_id, n.kind) < (@before_subject::uuid, @before_kind::text)
ORDER BY c.transfer_id DESC, n.kind DESC LIMIT @max_rows::integer;

-- name: ListTransfersToNotify :many
-- The transfers, their accounts' owners, and the kinds of notification that each has already.
SELECT t.id, t.rail, t.amount, t.currency, t.steps, t.created_at, t.source_account_id, t.destination_account_id, t.batch_id,
       t.standing_order_id, coalesce(t.fee, 0)::bigint AS fee,
       (t.network -> 'refund')::json AS refund,
       (SELECT owner_id FROM accounts WHERE id = t.source_account_id) AS sender,
       (SELECT owner_id FROM accounts WHERE id = t.destination_account_id) AS recipient,
       ARRAY(SELECT kind FROM notifications_of(t.id))::text[] AS known_kinds
FROM transfers t WHERE t.id = ANY (sqlc.slice(transfers)) ORDER BY t.id DESC;

-- name: ListDevicesToNotify :many
-- The devices, when each was enrolled and revoked, and the kinds of notification that each has already.
SELECT d.id, d.customer_id, d.created_at, x.revoked_at, ARRAY(SELECT kind FROM notifications_of(d.id))::text[] AS known_kinds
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
