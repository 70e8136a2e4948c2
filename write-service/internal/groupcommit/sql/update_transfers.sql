UPDATE transfers t
SET status = u.status, steps = u.steps, transaction_id = u.transaction_id, source_version = u.source_version, updated_at = u.updated_at,
    next_action_at = u.next_action_at, network_reference = u.network_reference, network = u.network, attention = nullif(u.attention, ''),
    destination_account_id = u.destination_account_id, usage_day = u.usage_day, recipient_id = u.recipient_id,
    usage_currency = u.usage_currency
FROM (SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::json[]), unnest($4::uuid[]),
             unnest($5::bigint[]), unnest($6::timestamptz[]), unnest($7::timestamptz[]), unnest($8::text[]),
             unnest($9::json[]), unnest($10::text[]), unnest($11::uuid[]), unnest($12::date[]),
             unnest($13::uuid[]), unnest($14::text[]))
    AS u (id, status, steps, transaction_id, source_version, updated_at,
          next_action_at, network_reference, network, attention, destination_account_id, usage_day, recipient_id, usage_currency)
WHERE t.id = u.id
