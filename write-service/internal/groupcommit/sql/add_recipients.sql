INSERT INTO recipients (customer_id, account, usage_day, used_amount, transfers)
SELECT * FROM unnest($1::uuid[], $2::text[], $3::date[], $4::bigint[], $5::bigint[])
