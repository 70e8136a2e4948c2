INSERT INTO reviews (id, grade, rules, status, created_at, expires_at, decided_at, decided_by, device_id)
SELECT id, grade, string_to_array(rules, ' '), status, created_at, expires_at, decided_at, decided_by, device_id
FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::timestamptz[], $6::timestamptz[], $7::timestamptz[], $8::uuid[], $9::uuid[])
    AS u (id, grade, rules, status, created_at, expires_at, decided_at, decided_by, device_id)
ON CONFLICT (id) DO UPDATE SET status = excluded.status, decided_at = excluded.decided_at, decided_by = excluded.decided_by
