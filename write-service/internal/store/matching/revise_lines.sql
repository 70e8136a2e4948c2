-- Stores what a later file adds to route $1's lines. The counts only rise, and doubt is never removed.
INSERT INTO statement_lines AS l (route, reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row, fetched_times, doubtful)
SELECT $1, * FROM unnest($2::text[], $3::date[], $4::bigint[], $5::text[], $6::integer[], $7::timestamptz[], $8::text[], $9::text[], $10::uuid[], $11::integer[],
                         $12::integer[], $13::boolean[])
ON CONFLICT (reference, route, day, amount, currency)
DO UPDATE SET times = greatest(l.times, excluded.times), fetched_times = greatest(l.fetched_times, excluded.fetched_times), doubtful = l.doubtful OR excluded.doubtful,
              booked_at = excluded.booked_at, entry_id = excluded.entry_id, statement_id = excluded.statement_id, file_row = excluded.file_row
