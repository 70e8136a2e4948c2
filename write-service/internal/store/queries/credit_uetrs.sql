-- name: ListCreditReferences :many
-- Returns the reference of each credit that has one of some UETRs.
SELECT u.uetr::text AS uetr, (SELECT t.idempotency_key FROM transfers t WHERE t.id = u.transfer_id)::text AS reference
FROM credit_uetrs u WHERE u.uetr = ANY ((@uetrs::text[])::uuid[]);
