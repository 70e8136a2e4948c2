-- name: GetReceipt :one
-- Nothing here is masked but the name of a recipient at another bank. The column sender holds the party
-- at the other bank, who is the sender of a credit and the recipient of a send-back.
SELECT t.status, t.rail, t.amount, coalesce(t.fee, 0)::bigint AS charged, t.currency, t.memo, t.source_account_id, t.destination_account_id,
       coalesce(payer.name, t.sender ->> 'name', '')::text AS sender_name,
       (CASE WHEN t.rail = 'incoming' THEN coalesce(t.sender ->> 'bank_code', '') ELSE bank.bank_code END)::text AS sender_bank_code,
       (CASE WHEN t.rail = 'incoming' THEN coalesce(t.sender ->> 'account_number', '') ELSE source.number END)::text AS sender_number,
       coalesce(payee.name, t.sender ->> 'name', named.name, '')::text AS recipient_name,
       (CASE WHEN payee.id IS NULL THEN t.destination_bank_code ELSE bank.bank_code END)::text AS recipient_bank_code,
       coalesce(destination.number, t.destination_account_number)::text AS recipient_number,
       coalesce(payer.id = payee.id, false)::boolean AS own_move,
       (SELECT x.effective_at FROM ledger_transactions x WHERE x.period >= t.period AND x.id = t.transaction_id)::timestamptz AS posted_at,
       (SELECT x.effective_at FROM ledger_transactions x WHERE x.period >= t.period AND x.transfer_id = t.id AND x.kind = 'reversal')::timestamptz AS reversed_at,
       (SELECT x.effective_at FROM transfers b JOIN ledger_transactions x ON x.id = b.transaction_id
        WHERE t.rail = 'incoming' AND b.idempotency_key = t.idempotency_key AND b.rail = 'send_back' AND b.status = 'POSTED'
          AND b.network -> 'original' ->> 'credit' = @transfer_text::text LIMIT 1)::timestamptz AS sent_back_at,
       ledger_as_of()::timestamptz AS as_of
FROM transfers t
JOIN bank_settings bank ON bank.only_row
LEFT JOIN accounts source ON source.id = t.source_account_id
LEFT JOIN customers payer ON payer.id = source.owner_id
LEFT JOIN accounts destination ON destination.id = t.destination_account_id
LEFT JOIN customers payee ON payee.id = destination.owner_id
LEFT JOIN recipient_names named ON named.customer_id = t.caller_id AND named.account = (t.destination_bank_code || t.destination_account_number) COLLATE "C"
WHERE t.id = @transfer AND t.period >= first_period_with(@transfer);
