INSERT INTO open_items (id, kind, cause, transfer_id, account_id, customer_id, currency, amount, outstanding, written_off, created_at)
SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::uuid[], $5::uuid[], $6::uuid[], $7::text[],
                     $8::bigint[], $9::bigint[], $10::bigint[], $11::timestamptz[])
ON CONFLICT (id) DO UPDATE SET outstanding = excluded.outstanding, written_off = excluded.written_off
