-- name: ListCaptures :many
-- Returns the legs that have captured a hold, newest first.
SELECT transaction_id, amount, posted_at FROM voucher_legs WHERE hold_id = @hold ORDER BY sequence_no DESC LIMIT sqlc.arg(max_rows)::integer;

-- name: ListHoldsToVerify :many
-- The sum is text, since a forged one may not fit an integer.
SELECT h.id, h.captured_amount,
       (SELECT coalesce(sum(l.amount), 0) FROM voucher_legs l WHERE l.hold_id = h.id AND l.account_id = h.account_id AND l.direction = 'debit')::text AS debited,
       EXISTS (SELECT FROM service_requests r WHERE (r.service_id, r.key_digest, r.object_id) = (h.service_id, h.key_digest, h.id)) AS has_key
FROM holds h WHERE h.id = ANY (@ids::uuid[]) ORDER BY h.id;

-- name: EraseFromHolds :exec
SELECT erase_from_holds(@customer::uuid);
