UPDATE customers c
SET tier = u.tier, per_transfer_limit = u.per_transfer_limit, daily_limit = u.daily_limit, per_recipient_limit = u.per_recipient_limit,
    risk_profile = u.risk_profile, delegated = u.delegated, version = u.version
FROM unnest($1::uuid[], $2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::text[], $7::json[], $8::bigint[])
    AS u (id, tier, per_transfer_limit, daily_limit, per_recipient_limit, risk_profile, delegated, version)
WHERE c.id = u.id
