-- name: LeaseStandingRunner :execrows
-- A lease that ends later than any could was given by a clock that was ahead.
UPDATE standing_runner SET holder = @holder::uuid, leased_until = (@now::timestamptz) + (@lease::interval)
WHERE only_row AND (holder = @holder::uuid OR (leased_until BETWEEN (@now::timestamptz) AND (@now::timestamptz) + 2 * (@lease::interval)) IS NOT TRUE);

-- name: DoubtStandingOrders :exec
-- What a lost commit paid within the bank was lost with it, and so is rightly paid again.
UPDATE standing_orders SET doubtful_until = @now::timestamptz
WHERE next_run_at <= (@now::timestamptz) + interval '1 day' AND due_at <= @now::timestamptz AND rail = 'interbank';

-- name: ListStandingRuns :many
-- The last try at each of an order's occurrences before a time, newest first. One that was skipped has no transfer.
SELECT r.due_at, r.transfer_id
FROM (SELECT DISTINCT ON (s.due_at) s.due_at, s.transfer_id FROM standing_runs s
      WHERE s.standing_order_id = @standing_order AND s.due_at < @before::timestamptz ORDER BY s.due_at DESC, s.try DESC) r
LIMIT sqlc.arg(max_rows)::integer;

-- name: EraseFromStandingOrders :exec
SELECT erase_from_standing_orders(@customer::uuid);

-- name: EraseFromOrdersPaying :exec
SELECT erase_from_orders_paying(@customer::uuid, @payments::uuid[]);

-- name: CheckStandingOrders :many
-- Compares some orders with their audit records and their runs.
SELECT o.id, o.amount, o.max_fee, o.source_account_id, o.destination_bank_code, o.destination_account_number, o.currency, o.starts_at, o.rrule,
       coalesce((SELECT e.details ->> 'terms_sha256' FROM audit_events e
                 WHERE e.object_id = o.id AND e.action = 'standing_order.create' LIMIT 1), '')::text AS audited_digest,
       x.first_wrong::timestamptz AS first_wrong, x.first_twice::timestamptz AS first_twice, x.first_early::timestamptz AS first_early
FROM (SELECT * FROM standing_orders n WHERE n.id = ANY (@ids::uuid[])) o,
LATERAL (SELECT min(d.due_at) FILTER (WHERE d.wrong) AS first_wrong, min(d.due_at) FILTER (WHERE d.paid > 1) AS first_twice,
                min(d.due_at) FILTER (WHERE d.early) AS first_early
         FROM (SELECT r.due_at, count(*) FILTER (WHERE t.status <> 'FAILED') AS paid, bool_or(t.created_at < r.due_at) AS early,
                      bool_or(r.transfer_id IS NOT NULL AND (t.id IS NOT NULL OR NOT is_archived(r.transfer_id))
                              AND (t.standing_order_id = o.id AND t.source_account_id = o.source_account_id AND t.amount = o.amount
                                   AND coalesce(t.max_fee, 0) = o.max_fee AND t.destination_bank_code = o.destination_bank_code
                                   AND t.destination_account_number = o.destination_account_number) IS NOT TRUE) AS wrong
               FROM standing_runs r LEFT JOIN transfers t ON t.id = r.transfer_id WHERE r.standing_order_id = o.id GROUP BY r.due_at) d) x
ORDER BY o.id;
