INSERT INTO customers (
    id, name, tier, per_transfer_limit, daily_limit, per_recipient_limit, risk_profile, usage_day, version,
    used_amount, account_ids, created_at)
SELECT *, 0, '{}', now()
FROM unnest($1::uuid[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[], $7::text[], $8::date[], $9::bigint[])
