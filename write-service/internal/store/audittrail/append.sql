INSERT INTO audit_events (
    object_id, id, occurred_at, actor_type, actor_token, action, object_type,
    decision, reason_code, correlation_id, details, integrity_hash)
SELECT unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::timestamptz[]), unnest($4::text[]), unnest($5::bytea[]), unnest($6::text[]),
       unnest($7::text[]),
       unnest($8::text[]), unnest($9::text[]), unnest($10::text[]), unnest($11::json[]), unnest($12::bytea[])
