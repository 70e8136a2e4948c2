INSERT INTO transfers (
    id, caller_id, idempotency_key, request_hash,
    source_account_id, destination_bank_code, destination_account_number, amount, currency, memo,
    rail, destination_account_id, transaction_id, source_version, usage_day,
    status, steps, created_at,
    sender, next_action_at, network_reference, network,
    hold, execute_at, owner_id, delegation_id, recipient_id, device_id, usage_currency)
SELECT unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::text[]), unnest($4::bytea[]),
       unnest($5::uuid[]), unnest($6::text[]), unnest($7::text[]), unnest($8::bigint[]), unnest($9::text[]), unnest($10::text[]),
       unnest($11::text[]), unnest($12::uuid[]), unnest($13::uuid[]), unnest($14::bigint[]), unnest($15::date[]),
       unnest($16::text[]), unnest($17::json[]), unnest($18::timestamptz[]),
       unnest($19::json[]), unnest($20::timestamptz[]), unnest($21::text[]), unnest($22::json[]),
       unnest($23::text[]), unnest($24::timestamptz[]), unnest($25::uuid[]), unnest($26::uuid[]), unnest($27::uuid[]),
       unnest($28::uuid[]), unnest($29::text[])
