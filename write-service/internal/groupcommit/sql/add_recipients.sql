INSERT INTO recipients (customer_id, account, usage_day, used_amount, transfers)
SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::date[]), unnest($4::bigint[]),
       unnest($5::bigint[])
