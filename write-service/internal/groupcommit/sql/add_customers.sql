INSERT INTO customers (id, name, per_transfer_limit, daily_limit, usage_day, version, used_amount, account_ids, created_at)
SELECT *, 0, '{}', now() FROM unnest($1::uuid[], $2::text[], $3::bigint[], $4::bigint[], $5::date[], $6::bigint[])
