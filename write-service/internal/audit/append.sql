INSERT INTO audit_events (
    object_id, id, occurred_at, actor_type, actor_token, action, object_type,
    decision, reason_code, correlation_id, details, integrity_hash)
SELECT * FROM unnest(
    $1::uuid[], $2::uuid[], $3::timestamptz[], $4::text[], $5::bytea[], $6::text[], $7::text[],
    $8::text[], $9::text[], $10::text[], $11::json[], $12::bytea[])
