-- name: ListOperatorQueues :many
-- Each queue that people work through: its size, whether counting stopped at max_counted, and
-- when its oldest item joined it.
WITH flagged AS (
    SELECT id, status, created_at FROM transfers WHERE attention IS NOT NULL ORDER BY id LIMIT @max_counted::integer
), due AS (
    -- Soonest first, since an UNKNOWN transfer is never far from its next inquiry.
    SELECT transfer_id AS id, created_at, (SELECT status FROM transfers WHERE id = transfer_id AND period >= first_period_with(transfer_id)) AS status FROM agenda ORDER BY due_at LIMIT @max_counted
)
SELECT name::text, count::bigint, capped::boolean, oldest_at::timestamptz,
       greatest(extract(epoch FROM now() - oldest_at), 0)::float8 AS oldest_seconds
FROM (
    SELECT 'unknown' AS name, count(*) AS count,
           (SELECT count(*) FROM flagged) = @max_counted::integer OR (SELECT count(*) FROM due) = @max_counted AS capped, min(created_at) AS oldest_at
    FROM (SELECT id, created_at FROM flagged WHERE status = 'UNKNOWN' UNION SELECT id, created_at FROM due WHERE status = 'UNKNOWN') q
    UNION ALL
    SELECT 'attention', count(*), count(*) = @max_counted, min(created_at) FROM flagged
    UNION ALL
    SELECT 'breaks', count(*), count(*) = @max_counted, min(opened_at)
    FROM (SELECT opened_at FROM breaks WHERE status = 'open' ORDER BY NOT urgent, -amount, opened_at, id LIMIT @max_counted) q
    UNION ALL
    SELECT 'reviews', count(*), count(*) >= @max_counted, min(created_at)
    FROM ((SELECT created_at FROM reviews WHERE status = 'pending' ORDER BY id LIMIT @max_counted)
          UNION ALL
          (SELECT created_at FROM batches WHERE review = 'pending' ORDER BY id LIMIT @max_counted)) q
    UNION ALL
    SELECT 'claims', count(*), count(*) = @max_counted, min(created_at)
    FROM (SELECT created_at FROM claims WHERE status IN ('open', 'awaiting_verdict')
          UNION ALL
          SELECT c.created_at FROM claims c
          WHERE c.status = 'won' AND c.repayment = 'outstanding' AND (SELECT t.status FROM transfers t WHERE t.id = c.id) <> 'REVERSED'
          LIMIT @max_counted) q
    UNION ALL
    SELECT 'approvals', count(*), count(*) = @max_counted, min(created_at)
    FROM (SELECT created_at FROM approvals WHERE status = 'pending' ORDER BY id LIMIT @max_counted) q
    UNION ALL
    SELECT 'open-items', count(*), count(*) = @max_counted, min(created_at)
    FROM (SELECT created_at FROM open_items WHERE outstanding > 0 ORDER BY id LIMIT @max_counted) q
    UNION ALL
    SELECT 'notifications', count(*), count(*) = @max_counted, min(changed_at)
    FROM (SELECT changed_at FROM notification_queue WHERE due_at IS NULL ORDER BY transfer_id, kind LIMIT @max_counted) q
) queues;

-- name: ListWorkerQueues :many
-- The same as ListOperatorQueues, for the queues that programs work through.
SELECT name::text, count::bigint, capped::boolean, oldest_at::timestamptz,
       greatest(extract(epoch FROM now() - oldest_at), 0)::float8 AS oldest_seconds
FROM (
    SELECT 'outbox' AS name, count(*) AS count, count(*) = @max_counted::integer AS capped, min(created_at) AS oldest_at
    FROM (SELECT created_at FROM outbox_events ORDER BY id LIMIT @max_counted) q
    UNION ALL
    SELECT 'agenda', count(*), count(*) = @max_counted, min(due_at)
    FROM (SELECT due_at FROM agenda WHERE due_at <= now() ORDER BY due_at LIMIT @max_counted) q
    UNION ALL
    SELECT 'batches', count(*), count(*) = @max_counted, min(created_at)
    FROM (SELECT created_at FROM batches WHERE held_amount > 0 AND review <> 'pending' LIMIT @max_counted) q
    UNION ALL
    SELECT 'notifications_due', count(*), count(*) = @max_counted, min(due_at)
    FROM ((SELECT due_at FROM notification_queue WHERE due_at <= now() ORDER BY due_at LIMIT @max_counted)
          UNION ALL
          (SELECT due_at FROM notification_bundles, generate_series(1, size) WHERE NOT bulk AND due_at <= now() ORDER BY due_at LIMIT @max_counted)
          ORDER BY due_at LIMIT @max_counted) q
) queues;

-- name: ListAccountHours :many
-- The last 24 hours of an account. Entries are numbered with no gap, so two binary searches count
-- an hour's entries, and the last of them has its closing balance.
SELECT starts_at::timestamptz, (ends_no - starts_no)::bigint AS postings,
       balance_after_entry(h.id, ends_no - 1)::bigint AS balance
FROM (SELECT id, starts_at, first_entry_since(id, starts_at) AS starts_no, first_entry_since(id, starts_at + interval '1 hour') AS ends_no
      FROM accounts, generate_series(date_trunc('hour', now(), 'UTC') - interval '23 hours', now(), interval '1 hour') starts_at
      WHERE number = @account_number AND starts_at > coalesce(archived_until(), '-infinity') OFFSET 0) h
ORDER BY starts_at;

-- name: CountLatestTransfers :many
-- How many of the newest transfers have each status, and each reason for failing.
SELECT status, coalesce(CASE status WHEN 'FAILED' THEN steps -> -1 ->> 'reason' END, '')::text AS reason, count(*)
FROM (SELECT status, steps FROM transfers ORDER BY id DESC LIMIT @max_counted) latest GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2;

-- name: CountTransfersNeedingAttention :many
SELECT attention::text AS reason, count(*)
FROM (SELECT attention FROM transfers WHERE attention IS NOT NULL ORDER BY id LIMIT @max_counted) q GROUP BY 1;

-- name: SumUnclearedBreaks :many
-- It takes the open breaks most urgent first, so that no number of others can hide the urgent ones.
SELECT route, currency, status, suggested_cause, urgent, count(*), sum(amount)::float8 AS total, min(opened_at)::timestamptz AS oldest_at
FROM ((SELECT route, currency, status, suggested_cause, urgent, amount, opened_at FROM breaks
       WHERE status = 'open' ORDER BY NOT urgent, -amount, opened_at, id LIMIT @max_counted::integer)
      UNION ALL
      (SELECT route, currency, status, suggested_cause, urgent, amount, opened_at FROM breaks
       WHERE status = 'confirmed' ORDER BY id DESC LIMIT @max_counted::integer)) q
GROUP BY 1, 2, 3, 4, 5;
