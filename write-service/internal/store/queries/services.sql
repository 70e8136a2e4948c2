-- name: AddService :exec
INSERT INTO services (id, name, scopes) VALUES (@id, @name, @scopes);

-- name: LockServiceNames :exec
-- Whether a name is taken depends on another table, so no unique index can say.
SELECT pg_advisory_xact_lock('services'::regclass::oid::bigint);

-- name: IsServiceNameTaken :one
SELECT EXISTS (SELECT FROM services s JOIN approvals a ON a.id = s.id WHERE lower(s.name) = lower(@name) AND a.status IN ('pending', 'approved'));

-- name: GetService :one
SELECT s.id, s.name, s.scopes, a.decided_at, s.revoked_at FROM services s JOIN approvals a ON a.id = s.id
WHERE s.id = @service AND a.status = 'approved';

-- name: ListServices :many
SELECT s.id, s.name, s.scopes, a.decided_at, s.revoked_at FROM services s JOIN approvals a ON a.id = s.id
WHERE s.id < @before AND a.status = 'approved' ORDER BY s.id DESC LIMIT @max_rows;

-- name: LockService :exec
SELECT id FROM services WHERE id = @service FOR NO KEY UPDATE;

-- name: RevokeService :exec
UPDATE services SET revoked_at = @now WHERE id = @service AND revoked_at IS NULL;

-- name: EndServiceKeyRequests :exec
UPDATE approvals SET status = 'obsolete', obsolete_reason = 'service_revoked', decided_at = @now
WHERE status = 'pending' AND id IN (SELECT k.id FROM service_keys k WHERE k.service_id = @service);

-- name: AddServiceKey :exec
INSERT INTO service_keys (id, service_id, public_key) VALUES (@id, @service, @public_key);

-- name: ListServiceKeys :many
-- Returns the keys that are approved or asked for, oldest first. One that is only asked for has no decided_at.
SELECT k.id, k.public_key, a.decided_at, k.last_used_at, k.removed_at FROM service_keys k JOIN approvals a ON a.id = k.id
WHERE k.service_id = @service AND a.status IN ('pending', 'approved') ORDER BY k.id;

-- name: RemoveServiceKey :exec
UPDATE service_keys SET removed_at = @now WHERE id = @key AND removed_at IS NULL;

-- name: NoteServiceKeyUsed :exec
UPDATE service_keys SET last_used_at = @now WHERE id = @key;

-- name: AddServiceToken :execrows
-- It adds no row if the assertion has been used.
INSERT INTO service_tokens (token_hash, service_id, key_id, expires_at, assertion_id, scopes)
VALUES (@token_hash, @service, @key, @expires_at, @assertion_id, @scopes) ON CONFLICT (service_id, assertion_id) DO NOTHING;

-- name: GetServiceToken :one
SELECT s.id, s.name, t.scopes, t.expires_at
FROM service_tokens t JOIN services s ON s.id = t.service_id JOIN service_keys k ON k.id = t.key_id
WHERE t.token_hash = @token_hash AND s.revoked_at IS NULL AND k.removed_at IS NULL;

-- name: DeleteServiceTokens :exec
DELETE FROM service_tokens WHERE service_id = @service AND expires_at < @expiring_before;
