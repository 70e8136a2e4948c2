INSERT INTO ledger_transactions (id, transfer_id, kind, currency, effective_at, reverses)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::timestamptz[], $6::uuid[])
