UPDATE customers c
SET usage_day = u.usage_day, used_amount = u.used_amount, velocity = u.velocity, checks_restored_at = u.checks_restored_at
FROM unnest($1::uuid[], $2::date[], $3::bigint[], $4::json[], $5::timestamptz[]) AS u (id, usage_day, used_amount, velocity, checks_restored_at)
WHERE c.id = u.id
