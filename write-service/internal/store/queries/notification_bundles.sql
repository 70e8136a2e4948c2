-- name: AddNotificationBundles :exec
-- Adds bundles, and moves the notifier's positions past the messages that called for them. A worker
-- that has been paused cannot take a position back. This is a write, so it waits for a synchronous standby.
WITH moved AS (
    INSERT INTO notifier_positions AS p (partition, epoch, page, position)
    SELECT unnest(@partitions::integer[]), unnest(@epochs::bigint[]), unnest(@pages::bigint[]), unnest(@positions::bytea[]) ORDER BY 1
    ON CONFLICT (partition) DO UPDATE SET epoch = excluded.epoch, page = excluded.page, position = excluded.position
    WHERE (p.epoch, p.page) <= (excluded.epoch, excluded.page)
)
INSERT INTO notification_bundles (id, oldest, newest, first_at, last_at, due_at, size, bulk, status, members)
SELECT id, oldest, newest, first_at, last_at, CASE status WHEN 'pending' THEN due_at END, size, bulk, status, members
FROM (SELECT unnest(@ids::uuid[]) AS id, unnest(@oldest::uuid[]) AS oldest, unnest(@newest::uuid[]) AS newest,
             unnest(@first_at::timestamptz[]) AS first_at, unnest(@last_at::timestamptz[]) AS last_at, unnest(@due_at::timestamptz[]) AS due_at,
             unnest(@sizes::integer[]) AS size, unnest(@bulk::boolean[]) AS bulk, unnest(@statuses::text[]) AS status,
             unnest(@members::bytea[]) AS members) added;

-- name: ClaimNotificationBundles :many
-- Takes the bundles that are due first, until they have as many members as are wanted, by putting them off for a lease.
WITH due AS MATERIALIZED (
    SELECT b.id, b.due_at, b.size FROM notification_bundles b
    WHERE b.bulk = @bulk AND b.due_at <= @now::timestamptz AND b.id <> ALL (@held::uuid[])
    ORDER BY b.due_at LIMIT 64 FOR NO KEY UPDATE SKIP LOCKED
), counted AS (
    SELECT id, sum(size) OVER (ORDER BY due_at, id) - size AS before FROM due
)
UPDATE notification_bundles SET due_at = @lease_ends::timestamptz
WHERE id = ANY (ARRAY(SELECT c.id FROM counted c WHERE c.before < @wanted::integer))
RETURNING id, members;

-- name: RenewNotificationBundles :exec
UPDATE notification_bundles SET due_at = @lease_ends::timestamptz WHERE id = ANY (@ids::uuid[]) AND status = 'pending';

-- name: ListNotificationBundlesAt :many
-- The bundles that may have a notification which reports one of some times.
SELECT b.status, b.members FROM notification_bundles b
WHERE b.id = ANY (ARRAY(
    SELECT c.id FROM unnest(@times::timestamptz[]) at, LATERAL (
        SELECT x.id FROM notification_bundles x WHERE tstzrange(x.first_at, x.last_at, '[]') @> at OFFSET 0) c));

-- name: ListNewestNotificationBundles :many
-- The bundles of a status among which are its newest subjects, from one subject down.
(SELECT a.members FROM notification_bundles a
 WHERE a.status = @status AND a.status <> 'finished' AND a.newest > @newest::uuid AND a.oldest <= @newest::uuid)
UNION ALL
(SELECT b.members FROM notification_bundles b
 WHERE b.status = @status AND b.status <> 'finished' AND b.newest <= @newest::uuid ORDER BY b.newest DESC LIMIT @max_rows::integer);

-- name: DeleteCoveredNotificationBundles :execrows
-- Deletes finished bundles that lie within the latest period of every partition.
WITH latest AS (
    SELECT DISTINCT ON (p.partition) p.since, p.through, p.partitions FROM notified_periods p
    WHERE p.epoch = (SELECT epoch FROM ledger_state WHERE only_row) ORDER BY p.partition, p.since DESC
), covered AS (
    SELECT tstzrange(max(since), min(through), '(]') AS during FROM latest HAVING count(*) = max(partitions) AND max(since) < min(through)
)
DELETE FROM notification_bundles WHERE id = ANY (ARRAY(
    SELECT b.id FROM notification_bundles b
    WHERE tstzrange(b.first_at, b.last_at, '[]') <@ (SELECT during FROM covered) AND b.status = 'finished'
    LIMIT @max_rows::integer FOR UPDATE SKIP LOCKED));

-- name: GetNotifierView :one
-- What the notifier judges messages by, and its positions in the present epoch.
SELECT s.epoch, s.partitions, (SELECT page + 1 FROM outbox_chain WHERE only_row)::bigint AS newest_page,
       (SELECT least(reached, now()) FROM ledger_cutoff WHERE only_row)::timestamptz AS cutoff, clock_timestamp()::timestamptz AS now,
       (SELECT coalesce(json_object_agg(p.partition, convert_from(p.position, 'UTF8')::json), '{}') FROM notifier_positions p
        WHERE p.partition = ANY (@wanted::integer[]) AND p.epoch = s.epoch)::json AS positions
FROM ledger_state s WHERE s.only_row;

-- name: ExtendNotifiedPeriod :exec
INSERT INTO notified_periods AS p (epoch, partition, partitions, since, through)
SELECT s.epoch, @partition::integer, s.partitions, @since::timestamptz, least(@through::timestamptz, now())
FROM ledger_state s WHERE s.only_row AND s.epoch = @epoch
ON CONFLICT (epoch, partition, since) DO UPDATE SET through = greatest(p.through, excluded.through);

-- name: ListNotifiedPeriods :many
SELECT partition, partitions, since, through FROM notified_periods WHERE since < @last_at::timestamptz AND through >= @first_at::timestamptz;
