-- The transfers whose ids are in $1, as the fields of Transfer. If $2 is true, it looks only in the periods that
-- should have the first id. What remains of a detached period lacks its transactions, and is left out.
SELECT t.id, CASE WHEN t.steps IS NULL THEN 'POSTED' ELSE coalesce(t.steps -> -1 ->> 'to', '') END, x.kinds, x.ids,
       t.destination_account_id IS NULL
           OR ((SELECT number FROM accounts WHERE id = t.destination_account_id) = t.destination_account_number) IS TRUE,
       {terms}
FROM transfers t,
LATERAL (SELECT array_agg(kind) AS kinds, array_agg(id) AS ids FROM ledger_transactions WHERE period >= t.period AND transfer_id = t.id) x
WHERE t.id = ANY ($1::uuid[]) AND t.period >= (SELECT greatest(first_attached_period(), CASE WHEN $2 THEN first_period_with(($1::uuid[])[1]) END))
ORDER BY t.id
