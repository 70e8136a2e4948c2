-- The transfers whose ids are in $1, as the fields of Transfer.
SELECT t.id, CASE WHEN t.steps IS NULL THEN 'POSTED' ELSE coalesce(t.steps -> -1 ->> 'to', '') END, x.kinds, x.ids,
       t.destination_account_id IS NULL
           OR ((SELECT number FROM accounts WHERE id = t.destination_account_id) = t.destination_account_number) IS TRUE,
       {terms}
FROM transfers t,
LATERAL (SELECT array_agg(kind) AS kinds, array_agg(id) AS ids FROM ledger_transactions WHERE transfer_id = t.id) x
WHERE t.id = ANY ($1) ORDER BY t.id
