INSERT INTO devices (id, customer_id, public_key, version, enrolled_by, revoked, created_at)
SELECT *, false, now() FROM unnest($1::uuid[], $2::uuid[], $3::bytea[], $4::bigint[], $5::uuid[])
