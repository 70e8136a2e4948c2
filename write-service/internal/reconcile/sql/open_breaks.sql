INSERT INTO breaks (route, statement_id, id, reference, transfer_id, opened_at, ours, theirs, currency, suggested_cause, urgent)
SELECT $1, $2, * FROM unnest($3::uuid[], $4::text[], $5::uuid[], $6::timestamptz[], $7::bigint[], $8::bigint[], $9::text[], $10::text[], $11::boolean[])
