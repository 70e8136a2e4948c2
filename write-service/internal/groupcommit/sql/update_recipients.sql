UPDATE recipients r
SET usage_day = u.usage_day, used_amount = u.used_amount, transfers = u.transfers
FROM unnest($1::uuid[], $2::text[], $3::date[], $4::bigint[], $5::bigint[]) AS u (customer_id, account, usage_day, used_amount, transfers)
WHERE r.customer_id = u.customer_id AND r.account = u.account
