-- The payments from other banks that have one of the references $2, and came by route $1, oldest first.
-- Only its audit record says which route a credit took.
SELECT t.id, t.amount, t.currency, t.created_at, t.steps, t.network, t.idempotency_key
FROM transfers t
WHERE t.idempotency_key = ANY ($2) AND t.rail = 'incoming'
  AND (SELECT a.details ->> 'route' FROM audit_events a WHERE a.object_id = t.id AND a.action = 'rail.credit' ORDER BY a.id LIMIT 1) = $1
ORDER BY t.created_at
