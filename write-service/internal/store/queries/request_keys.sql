-- name: AddRequestKey :exec
INSERT INTO request_keys (caller_id, idempotency_key, request_hash, object_id)
VALUES (@caller, @key, @request_hash, @object_id) ON CONFLICT DO NOTHING;

-- name: GetRequestKey :one
SELECT object_id, request_hash FROM request_keys WHERE caller_id = @caller AND idempotency_key = @key;
