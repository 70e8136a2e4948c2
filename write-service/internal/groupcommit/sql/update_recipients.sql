UPDATE recipients r
SET usage_day = u.usage_day, used_amount = u.used_amount, transfers = u.transfers
FROM (SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::date[]), unnest($4::bigint[]),
             unnest($5::bigint[]))
    AS u (customer_id, account, usage_day, used_amount, transfers)
WHERE r.customer_id = u.customer_id AND r.account = u.account
