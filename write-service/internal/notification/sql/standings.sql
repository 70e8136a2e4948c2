-- The transfers in $1, their accounts' owners, and the notifications that each already has.
SELECT t.id, t.rail, t.amount, t.currency, t.steps, t.created_at, t.source_account_id, t.destination_account_id, t.network -> 'refund',
       (SELECT owner_id FROM accounts WHERE id = t.source_account_id),
       (SELECT owner_id FROM accounts WHERE id = t.destination_account_id),
       ARRAY(SELECT kind FROM notifications_of(t.id))
FROM transfers t WHERE t.id = ANY ($1) ORDER BY t.id DESC
