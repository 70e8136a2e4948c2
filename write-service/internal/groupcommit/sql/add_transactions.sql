INSERT INTO ledger_transactions (id, transfer_id, kind, currency, effective_at, reverses)
SELECT unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::text[]), unnest($4::text[]),
       unnest($5::timestamptz[]), unnest($6::uuid[])
