INSERT INTO delegations (id, account_id, delegate_id, access, daily_cap, usage_day, used_amount, created_at, revoked_at, device_id)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::text[], $5::bigint[], $6::date[], $7::bigint[], $8::timestamptz[], $9::timestamptz[],
                     $10::uuid[])
ON CONFLICT (id) DO UPDATE
SET access = excluded.access, daily_cap = excluded.daily_cap, device_id = excluded.device_id,
    usage_day = excluded.usage_day, used_amount = excluded.used_amount, revoked_at = excluded.revoked_at
