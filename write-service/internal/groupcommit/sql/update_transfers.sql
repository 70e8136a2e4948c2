UPDATE transfers t
SET status = u.status, steps = u.steps, transaction_id = u.transaction_id, source_version = u.source_version, updated_at = u.updated_at,
    next_action_at = u.next_action_at, network_reference = u.network_reference, network = u.network, attention = nullif(u.attention, ''),
    destination_account_id = u.destination_account_id, usage_day = u.usage_day, recipient_id = u.recipient_id
FROM unnest($1::uuid[], $2::text[], $3::json[], $4::uuid[], $5::bigint[], $6::timestamptz[],
            $7::timestamptz[], $8::text[], $9::json[], $10::text[], $11::uuid[], $12::date[], $13::uuid[])
    AS u (id, status, steps, transaction_id, source_version, updated_at,
          next_action_at, network_reference, network, attention, destination_account_id, usage_day, recipient_id)
WHERE t.id = u.id
