INSERT INTO statement_lines AS l (route, reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row)
SELECT $1, * FROM unnest($2::text[], $3::date[], $4::bigint[], $5::text[], $6::integer[], $7::timestamptz[], $8::text[], $9::text[], $10::uuid[], $11::integer[])
ON CONFLICT (reference, route, day, amount, currency)
DO UPDATE SET times = greatest(l.times, excluded.times), booked_at = excluded.booked_at, entry_id = excluded.entry_id
