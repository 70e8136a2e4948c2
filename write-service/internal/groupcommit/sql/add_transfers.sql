INSERT INTO transfers (
    id, caller_id, idempotency_key, request_hash,
    source_account_id, destination_bank_code, destination_account_number, amount, currency, memo,
    rail, destination_account_id, transaction_id, source_version, usage_day,
    status, steps, created_at, updated_at,
    sender, next_action_at, network_reference, network,
    hold, execute_at, owner_id, delegation_id, recipient_id)
SELECT * FROM unnest(
    $1::uuid[], $2::uuid[], $3::text[], $4::bytea[],
    $5::uuid[], $6::text[], $7::text[], $8::bigint[], $9::text[], $10::text[],
    $11::text[], $12::uuid[], $13::uuid[], $14::bigint[], $15::date[],
    $16::text[], $17::json[], $18::timestamptz[], $19::timestamptz[],
    $20::json[], $21::timestamptz[], $22::text[], $23::json[],
    $24::text[], $25::timestamptz[], $26::uuid[], $27::uuid[], $28::uuid[])
