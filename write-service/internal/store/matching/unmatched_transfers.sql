-- The transfers behind the clearing account $2's entries from $3 up to $4, that may have
-- no line going the same way on route $1. Money that leaves the bank credits that account.
-- A line accounts for an entry only if it cannot belong to another credit with the same reference.
-- If $5 is true, it must also have been in a fetched statement.
SELECT t.id, t.amount, t.currency, t.created_at, t.steps, t.network, t.idempotency_key
FROM ledger_entries e
JOIN ledger_transactions x ON x.id = e.transaction_id
JOIN transfers posted ON posted.id = x.transfer_id
JOIN transfers t ON t.id = CASE posted.rail WHEN 'part_return' THEN posted.caller_id ELSE posted.id END -- a part return's caller_id is the payment that it is part of
CROSS JOIN LATERAL (SELECT coalesce(t.network_reference COLLATE "C", t.idempotency_key) AS reference) own
WHERE e.account_id = $2 AND e.sequence_no >= $3 AND e.sequence_no < $4 AND t.rail IN ('interbank', 'incoming', 'send_back')
  -- Each half of the union names the reference. PostgreSQL would not carry it in from outside, and would read both tables whole.
  AND NOT EXISTS (SELECT FROM (SELECT amount, statement_id FROM statement_lines
                               WHERE reference = own.reference AND route = $1 AND (NOT $5 OR fetched_times IS DISTINCT FROM 0)
                               UNION ALL
                               SELECT amount, statement_id FROM uploaded_lines
                               WHERE reference = own.reference AND route = $1 AND NOT $5 AND times > 0) l
                  WHERE posted.rail <> 'part_return' -- since one line could be any of several parts
                    AND t.network -> 'original' ->> 'unclaimed' IS NULL -- whose own lines say nothing of the difference under its original's reference
                    AND (l.amount < 0) = (e.direction = 'credit')
                    AND l.statement_id <> ALL (ARRAY(SELECT id FROM statements WHERE route = $1 AND withdrawn_at IS NOT NULL))
                    AND (t.rail IN ('interbank', 'send_back') OR NOT EXISTS (
                        SELECT FROM transfers other WHERE other.idempotency_key = t.idempotency_key AND other.rail = 'incoming' AND other.id <> t.id)))
