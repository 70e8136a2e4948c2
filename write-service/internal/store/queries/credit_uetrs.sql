-- name: ListCreditReferences :many
-- Returns the reference of each credit that has one of some UETRs, unless it is archived.
SELECT u.uetr::text AS uetr, t.idempotency_key::text AS reference
FROM credit_uetrs u,
     LATERAL (SELECT c.idempotency_key FROM transfers c WHERE c.id = u.transfer_id AND c.period >= first_period_with(u.transfer_id) LIMIT 1) t
WHERE u.uetr = ANY ((@uetrs::text[])::uuid[]);
