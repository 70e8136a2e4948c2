-- The transfers behind the clearing account $2's entries from $3 up to $4, that may have
-- no line going the same way on route $1. Money that leaves the bank credits that account.
-- A line settles the matter only if it can be no other credit's and, with $5, was not just uploaded.
SELECT t.id, t.amount, t.currency, t.created_at, t.steps, t.network, t.idempotency_key
FROM ledger_entries e
JOIN ledger_transactions x ON x.id = e.transaction_id
JOIN transfers posted ON posted.id = x.transfer_id
JOIN transfers t ON t.id = CASE posted.rail WHEN 'part_return' THEN posted.caller_id ELSE posted.id END -- a part's caller is its payment
WHERE e.account_id = $2 AND e.sequence_no >= $3 AND e.sequence_no < $4 AND t.rail IN ('interbank', 'incoming')
  AND NOT EXISTS (SELECT FROM statement_lines l
                  WHERE posted.rail <> 'part_return' -- since one line could be any of several parts
                    AND l.reference = coalesce(t.network_reference COLLATE "C", t.idempotency_key) AND l.route = $1
                    AND (l.amount < 0) = (e.direction = 'credit')
                    AND (NOT $5 OR l.fetched_times IS DISTINCT FROM 0)
                    AND (t.rail = 'interbank' OR NOT EXISTS (
                        SELECT FROM transfers other WHERE other.idempotency_key = t.idempotency_key AND other.rail = 'incoming' AND other.id <> t.id)))
