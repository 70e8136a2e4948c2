UPDATE customers c
SET usage_day = u.usage_day, used_amount = u.used_amount, velocity = u.velocity, checks_restored_at = u.checks_restored_at
FROM (SELECT unnest($1::uuid[]), unnest($2::date[]), unnest($3::bigint[]), unnest($4::json[]),
             unnest($5::timestamptz[]))
    AS u (id, usage_day, used_amount, velocity, checks_restored_at)
WHERE c.id = u.id
