-- What decides the postings of transfer t, as the fields of Terms. Only an unusual
-- transfer needs the two look-ups.
coalesce(t.status, ''), coalesce(t.rail, ''), coalesce(t.currency, ''), coalesce(t.amount, 0), coalesce(t.fee, 0),
t.source_account_id, t.destination_account_id, t.transaction_id,
CASE WHEN t.network ->> 'receivable' ~ '^\d{1,16}$' THEN (t.network ->> 'receivable')::bigint ELSE 0 END,
CASE WHEN t.network ->> 'receivable' IS NULL THEN false
     ELSE (SELECT status = 'closed' FROM accounts WHERE id = t.source_account_id) IS TRUE
          AND (SELECT true FROM ledger_transactions WHERE transfer_id = t.id AND kind = 'advance') IS NULL END,
t.network -> 'refund' IS NOT NULL, (t.network -> 'refund' ->> 'suspended' = 'true') IS TRUE,
CASE WHEN t.network -> 'refund' ->> 'repaid' ~ '^\d{1,16}$' THEN (t.network -> 'refund' ->> 'repaid')::bigint ELSE 0 END,
CASE WHEN t.network -> 'refund' ->> 'recovered' ~ '^\d{1,16}$' THEN (t.network -> 'refund' ->> 'recovered')::bigint ELSE 0 END
