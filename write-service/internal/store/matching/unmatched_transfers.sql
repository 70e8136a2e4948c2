-- The transfers behind the clearing account $2's entries from $3 up to $4, that may have
-- no line going the same way on route $1. Money that leaves the bank credits that account.
-- A line accounts for an entry only if it cannot belong to another credit with the same reference.
-- If $5 is true, it must also have been in a fetched statement.
WITH unmatched AS MATERIALIZED ( -- which are few, so the rest of a transfer is read only for them
    SELECT CASE posted.rail WHEN 'part_return' THEN posted.caller_id ELSE posted.id END AS id -- a part return's caller_id is the payment that it is part of
    FROM ledger_entries e
    JOIN ledger_transactions x ON x.period = e.period AND x.id = e.transaction_id
    JOIN transfers posted ON posted.id = x.transfer_id AND posted.period BETWEEN first_period_with(x.transfer_id) AND x.period
    CROSS JOIN LATERAL (SELECT coalesce(posted.network_reference COLLATE "C", posted.idempotency_key) AS reference) own
    WHERE e.account_id = $2 AND e.sequence_no >= $3 AND e.sequence_no < $4
      AND CASE WHEN posted.rail = 'part_return' THEN true -- since one line could be any of several parts
               WHEN posted.rail NOT IN ('interbank', 'incoming', 'send_back') THEN false
               -- Its own lines say nothing of the difference under its original's reference.
               WHEN posted.rail = 'send_back' AND posted.network -> 'original' ->> 'unclaimed' IS NOT NULL THEN true
               WHEN posted.rail = 'incoming' AND EXISTS (
                   SELECT FROM transfers other WHERE other.idempotency_key = posted.idempotency_key AND other.rail = 'incoming' AND other.id <> posted.id) THEN true
               -- Each half of the union names the reference. PostgreSQL would not carry it in from outside, and would read both tables whole.
               ELSE NOT EXISTS (SELECT FROM (SELECT amount, statement_id FROM uploaded_lines
                                             WHERE reference = own.reference AND route = $1 AND NOT $5 AND times > 0
                                             UNION ALL
                                             SELECT amount, statement_id FROM statement_lines
                                             WHERE reference = own.reference AND route = $1 AND (NOT $5 OR fetched_times IS DISTINCT FROM 0)) l
                                WHERE (l.amount < 0) = (e.direction = 'credit')
                                  AND l.statement_id <> ALL (ARRAY(SELECT id FROM statements WHERE route = $1 AND withdrawn_at IS NOT NULL))) END
)
SELECT t.id, t.amount, t.currency, t.created_at, t.steps, t.network, t.idempotency_key
FROM unmatched JOIN transfers t USING (id) WHERE t.rail IN ('interbank', 'incoming', 'send_back')
