-- name: ListTransactionHeads :many
-- Some ledger transactions, newest first, with what a back end said of each if one posted it.
SELECT x.id, x.transfer_id, x.kind, x.currency, x.effective_at, x.reverses,
       (SELECT r.id FROM ledger_transactions r WHERE r.period >= x.period AND r.reverses = x.id) AS reversed_by,
       v.service_id, coalesce((SELECT s.name FROM services s WHERE s.id = v.service_id), '')::text AS service_name,
       coalesce(v.description, '')::text AS description,
       (SELECT coalesce(json_object_agg(m.key, m.value), '{}') FROM voucher_metadata m WHERE m.transaction_id = x.id)::json AS metadata
FROM ledger_transactions x LEFT JOIN vouchers v ON v.id = x.id
WHERE x.id = ANY (sqlc.slice(transactions)) ORDER BY x.effective_at DESC, x.id DESC;

-- name: ListEntriesOfTransaction :many
-- Returns a transaction's entries, debits first. ListEntriesOfTransfer says how they are found.
SELECT e.account_id, e.sequence_no, e.direction, e.amount, e.balance_after
FROM ledger_transactions x,
     LATERAL (SELECT * FROM ledger_entries l WHERE l.period = x.period AND l.written_by = x.written_by AND l.transaction_id = x.id OFFSET 0) e
WHERE x.id = @transaction ORDER BY e.direction DESC, e.account_id, e.sequence_no;

-- name: GetTransactionStoodFor :one
-- Returns the transaction behind an id that a customer was shown in place of a transfer's.
SELECT l.transaction_id FROM voucher_legs l WHERE l.id = @shown::uuid
UNION ALL
SELECT x.id FROM ledger_transactions x WHERE x.id = @shown::uuid AND x.transfer_id IS NULL;

-- name: GetOpeningOf :one
-- An opening balance is its account's first entry.
SELECT (SELECT x.id FROM ledger_transactions x
        WHERE x.id = (SELECT e.transaction_id FROM ledger_entries e WHERE e.account_id = @account AND e.sequence_no = 1) AND x.kind = 'opening') AS id;

-- name: ListVoucherPlaces :many
-- This and the next two list vouchers in one order, newest first, each from an index of its own.
SELECT posted_at, id AS transaction_id FROM vouchers
WHERE posted_at >= @since::timestamptz AND (posted_at, id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY posted_at DESC, id DESC LIMIT @max_rows::integer;

-- name: ListVoucherPlacesOfAccount :many
SELECT DISTINCT posted_at, transaction_id FROM voucher_legs
WHERE account_id = @account AND posted_at >= @since::timestamptz AND (posted_at, transaction_id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY posted_at DESC, transaction_id DESC LIMIT @max_rows::integer;

-- name: ListVoucherPlacesWithMetadata :many
SELECT posted_at, transaction_id FROM voucher_metadata
WHERE key = @key AND value = @value AND posted_at >= @since::timestamptz AND (posted_at, transaction_id) < (@before_time::timestamptz, @before_id::uuid)
ORDER BY posted_at DESC, transaction_id DESC LIMIT @max_rows::integer;

-- name: ListVouchersThatMatch :many
-- Those of some vouchers that have all of some metadata, and a leg on an account if one is named. Each is
-- tested by its own id, so that neither a busy account nor a common value is read through.
SELECT v.id FROM vouchers v
WHERE v.id = ANY (sqlc.slice(vouchers))
  AND (NOT @by_account::boolean OR @account::uuid = ANY (ARRAY(SELECT l.account_id FROM voucher_legs l WHERE l.transaction_id = v.id)))
  AND (SELECT coalesce(jsonb_object_agg(m.key, m.value), '{}') FROM voucher_metadata m WHERE m.transaction_id = v.id) @> @metadata::jsonb;

-- name: ListLegsToNotify :many
-- The legs of some vouchers that are on customers' accounts.
SELECT l.id, l.transaction_id, l.account_id, a.owner_id, l.direction, l.amount, v.currency, l.posted_at,
       coalesce(nullif(l.description, ''), v.description)::text AS description
FROM vouchers v JOIN voucher_legs l ON l.transaction_id = v.id JOIN accounts a ON a.id = l.account_id
WHERE v.id = ANY (sqlc.slice(vouchers)) AND a.owner_id IS NOT NULL
ORDER BY v.id DESC, l.position;

-- name: ListVouchersOfLegs :many
SELECT DISTINCT l.transaction_id FROM voucher_legs l WHERE l.id = ANY (@legs::uuid[]);

-- name: ListVouchersPostedTo :many
SELECT DISTINCT transaction_id FROM voucher_legs WHERE account_id = @account AND sequence_no > @after AND sequence_no <= @through;

-- name: EraseFromVouchers :exec
SELECT erase_from_vouchers(@customer::uuid, @vouchers::uuid[]);

-- name: ListVouchersToVerify :many
-- For each of some vouchers, whether the rows that it refers to refer to it.
SELECT v.id, is_archived(v.id)::boolean AS may_be_archived,
       ((SELECT x.transfer_id IS NULL FROM ledger_transactions x WHERE x.id = v.id) IS TRUE)::boolean AS has_transaction,
       ((SELECT r.object_id = v.id FROM service_requests r WHERE (r.service_id, r.key_digest) = (v.service_id, v.key_digest)) IS TRUE)::boolean AS has_key,
       (SELECT count(*) FROM voucher_legs l
        WHERE l.transaction_id = v.id
          AND (SELECT (e.transaction_id, e.direction, e.amount) = (v.id, l.direction, l.amount) FROM ledger_entries e
               WHERE (e.account_id, e.sequence_no) = (l.account_id, l.sequence_no)) IS NOT TRUE) AS stray_legs
FROM vouchers v WHERE v.id = ANY (@ids::uuid[]) ORDER BY v.id;
