-- name: ClaimBatch :one
-- Leases the batch that has waited longest for a runner. One under review is taken only when it is to be
-- stopped. A lease that ends later than any could was given by a clock that was ahead.
UPDATE batches SET leased_until = (@now::timestamptz) + (@lease::interval)
WHERE id = (
    SELECT b.id FROM batches b
    WHERE b.held_amount > 0
      AND (b.leased_until BETWEEN (@now::timestamptz) AND (@now::timestamptz) + 2 * (@lease::interval)) IS NOT TRUE
      AND (b.review <> 'pending' OR b.interrupted OR b.expires_at <= (@now::timestamptz)
           OR (SELECT d.revoked FROM devices d WHERE d.id = b.device_id)
           OR (SELECT a.status <> 'active' FROM accounts a WHERE a.id = b.source_account_id)
           OR (SELECT g.revoked_at IS NOT NULL OR g.access <> 'send' FROM delegations g WHERE g.id = b.delegation_id))
    ORDER BY b.leased_until NULLS FIRST, b.created_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
RETURNING id;

-- name: InterruptBatches :exec
UPDATE batches SET interrupted = true WHERE held_amount > 0;

-- name: EndBatchLease :exec
UPDATE batches SET leased_until = @now WHERE id = @batch AND held_amount > 0;

-- name: DescribePayees :one
-- Says whether a customer has never paid one of some accounts, and to which of this bank's nothing has happened yet.
SELECT EXISTS (SELECT FROM unnest(@accounts::text[]) AS wanted (account)
               WHERE (SELECT r.transfers > 0 FROM recipients r WHERE r.customer_id = @customer AND r.account = wanted.account) IS NOT TRUE) AS any_new,
       ARRAY(SELECT a.number FROM accounts a WHERE a.number = ANY (@own_numbers::text[]) AND a.version = 1)::text[] AS untouched;

-- name: ListLineResults :many
-- Returns the lines after a number that are in one of some statuses. One that has not started has no transfer.
SELECT l.number, l.bank_code, l.account_number, l.amount, l.memo, t.id AS transfer_id,
       coalesce(t.status, CASE b.stop_reason WHEN '' THEN 'RECEIVED' ELSE 'FAILED' END)::text AS status,
       coalesce(CASE WHEN t.id IS NULL THEN b.stop_reason WHEN t.status = 'FAILED' THEN t.steps -> -1 ->> 'reason' END, '')::text AS reason
FROM batches b JOIN batch_lines l ON l.batch_id = b.id LEFT JOIN transfers t ON t.id = l.transfer_id AND t.period >= first_period_with(l.transfer_id)
WHERE b.id = @batch AND l.number > @after
  AND coalesce(t.status, CASE b.stop_reason WHEN '' THEN 'RECEIVED' ELSE 'FAILED' END) = ANY (@statuses::text[])
ORDER BY l.number LIMIT @max_rows;

-- name: ListBatchesToNotify :many
SELECT b.id, coalesce(b.owner_id, b.customer_id) AS payer, b.source_account_id, b.total_amount, b.currency, b.lines, b.posted, b.stop_reason,
       b.version, b.created_at, b.finished_at
FROM batches b WHERE b.id = ANY (sqlc.slice(batches)) ORDER BY b.id DESC;

-- name: ListBatchesOfTransfers :many
SELECT DISTINCT t.batch_id FROM transfers t WHERE t.id = ANY (sqlc.slice(transfers)) AND t.batch_id IS NOT NULL;

-- name: EraseFromBatch :exec
SELECT erase_from_batch(@customer::uuid, @batch::uuid);

-- name: CheckBatch :one
-- Compares a batch with its lines, their transfers and its audit record.
SELECT b.id, b.lines, b.started, b.posted, b.declined, b.total_amount, b.held_amount, b.stop_reason,
       x.counted::integer AS counted_lines, x.total::text AS counted_total, x.waiting::text AS counted_waiting,
       x.posted::integer AS counted_posted, x.declined::integer AS counted_declined, coalesce(x.first_wrong, 0)::integer AS first_wrong,
       encode(b.money_digest, 'hex')::text AS money_digest, b.source_account_id, b.currency,
       coalesce((SELECT e.details ->> 'lines_sha256' FROM audit_events e WHERE e.object_id = b.id AND e.action = 'batch.submit' LIMIT 1), '')::text AS audited_digest
FROM (SELECT * FROM batches n WHERE n.id = @batch::uuid) b,
LATERAL (SELECT count(*) AS counted, coalesce(sum(l.amount), 0) AS total, coalesce(sum(l.amount) FILTER (WHERE l.number > b.started), 0) AS waiting,
                count(*) FILTER (WHERE t.status IN ('POSTED', 'REVERSED')) AS posted, count(*) FILTER (WHERE t.status = 'FAILED') AS declined,
                min(l.number) FILTER (WHERE CASE WHEN l.number > b.started THEN t.id IS NOT NULL
                                                 ELSE (t.batch_id = b.id AND t.source_account_id = b.source_account_id AND t.amount = l.amount
                                                       AND t.destination_bank_code = l.bank_code AND t.destination_account_number = l.account_number) IS NOT TRUE END) AS first_wrong
         FROM batch_lines l LEFT JOIN transfers t ON t.id = l.transfer_id WHERE l.batch_id = b.id) x;
