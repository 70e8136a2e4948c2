UPDATE customers c
SET per_transfer_limit = u.per_transfer_limit, daily_limit = u.daily_limit,
    usage_day = u.usage_day, used_amount = u.used_amount, version = u.version, checks_restored_at = u.checks_restored_at
FROM unnest($1::uuid[], $2::bigint[], $3::bigint[], $4::date[], $5::bigint[], $6::bigint[], $7::timestamptz[])
    AS u (id, per_transfer_limit, daily_limit, usage_day, used_amount, version, checks_restored_at)
WHERE c.id = u.id
