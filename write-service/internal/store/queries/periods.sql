-- name: ListPeriods :many
-- Newest first. The bytes are those of a period's partitions, with their indexes.
SELECT p.number::integer AS number, p.state, p.opened_at, p.ended_at, p.archived_at,
       (SELECT coalesce(sum(pg_total_relation_size(to_regclass(parent || '_' || p.number))), 0) FROM unnest(partitioned_tables()) parent)::bigint AS bytes
FROM periods p ORDER BY p.number DESC;

-- name: GetPeriod :one
SELECT p.number::integer AS number, p.state, p.ended_at, p.manifest_sha256, p.erased_before, first_attached_period()::integer AS first_attached
FROM periods p WHERE p.number = @number::integer;

-- name: GetOpenPeriod :one
SELECT number::integer AS number, opened_at FROM periods WHERE state = 'open';

-- name: CountPeriods :many
SELECT state, count(*) FROM periods GROUP BY state;

-- name: PrepareFirstPeriod :one
SELECT coalesce(prepare_period_0(@most_keys::integer), '')::text AS step;

-- name: MakeNextPeriod :one
SELECT make_next_period()::integer AS number;

-- name: OpenNextPeriod :one
SELECT open_next_period()::integer AS number;

-- name: GetArchiveEnd :one
-- Returns the time up to which history is detached, and the first commit that is not. Both are zero if all is attached.
SELECT archived_until()::timestamptz AS until, first_commit::xid8 AS first_commit FROM periods WHERE number = first_attached_period();

-- name: CountArchivedEntries :one
SELECT archived_entries(@account::uuid)::bigint;

-- name: MayHaveArchivedTransfers :one
-- Reports whether any history is detached from the time since a customer joined, or from any time if there is no such customer.
SELECT (coalesce((SELECT created_at FROM customers WHERE id = @customer::uuid), '-infinity') <= archived_until() IS TRUE)::boolean;

-- name: IsBatchArchived :one
-- Reports whether any of a batch's lines started in a period that is detached. They start in order.
SELECT EXISTS (SELECT FROM batches b JOIN batch_lines l ON l.batch_id = b.id AND l.number = 1
               WHERE b.id = @batch AND b.started > 0 AND is_archived(l.transfer_id)
                 AND NOT EXISTS (SELECT FROM transfers t WHERE t.id = l.transfer_id AND t.period >= first_attached_period()));
