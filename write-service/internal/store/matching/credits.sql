-- The payments from other banks that have one of the references $2, and came by route $1, and the send-backs of such payments, oldest first.
-- Only its audit record says which route a credit took.
SELECT t.id, t.amount, t.currency, t.created_at, t.steps, t.network, t.idempotency_key
FROM transfers t
WHERE t.rail IN ('incoming', 'send_back') AND t.idempotency_key = ANY ($2)
  AND CASE t.rail WHEN 'send_back' THEN t.network -> 'attempts' -> 0 ->> 'route'
                  WHEN 'incoming' THEN (SELECT a.details ->> 'route' FROM audit_events a WHERE a.period = t.period AND a.object_id = t.id AND a.action = 'rail.credit' ORDER BY a.id LIMIT 1)
      END = $1
ORDER BY t.created_at
