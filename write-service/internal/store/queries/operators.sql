-- name: AddOperator :execrows
-- It adds no row if the name is taken.
INSERT INTO operators (id, name, roles, token_hash, token_expires_at) VALUES (@id, @name, @roles, @token_hash, @token_expires_at) ON CONFLICT DO NOTHING;

-- name: AddProviderOperator :execrows
-- It adds no row if the name is taken, or the person is an operator already.
INSERT INTO operators (id, name, roles, issuer, subject, roles_as_of)
VALUES (@id, @name, @roles, @issuer::text, @subject::text, @roles_as_of) ON CONFLICT DO NOTHING;

-- name: GetOperator :one
SELECT * FROM operators WHERE id = @operator;

-- name: GetOperatorByIdentity :one
SELECT * FROM operators WHERE issuer = @issuer::text AND subject = @subject::text;

-- name: LockOperator :one
SELECT * FROM operators WHERE id = @operator FOR NO KEY UPDATE;

-- name: LockTokenHolderByName :one
SELECT * FROM operators WHERE lower(name) = lower(@name) AND issuer IS NULL AND NOT disabled FOR NO KEY UPDATE;

-- name: SetOperatorRoles :exec
UPDATE operators SET roles = @roles, roles_as_of = @roles_as_of WHERE id = @operator;

-- name: SetOperatorToken :one
-- It also deletes the tokens that were waiting to replace the old one.
WITH dropped AS (DELETE FROM next_tokens n WHERE n.operator_id = @operator)
UPDATE operators o SET token_hash = @token_hash, token_expires_at = @token_expires_at WHERE o.id = @operator RETURNING o.*;

-- name: AddNextToken :exec
-- It also deletes all but the newest of the operator's others.
WITH dropped AS (
    DELETE FROM next_tokens n WHERE n.token_hash = ANY (ARRAY(
        SELECT o.token_hash FROM next_tokens o WHERE o.operator_id = @operator ORDER BY o.expires_at DESC OFFSET @others_kept::integer))
)
INSERT INTO next_tokens (token_hash, operator_id, expires_at) VALUES (@token_hash, @operator, @expires_at);

-- name: GetNextToken :one
SELECT * FROM next_tokens WHERE token_hash = @token_hash;

-- name: CountOperatorTokens :one
SELECT count(*) FILTER (WHERE token_expires_at IS NULL) AS unlimited,
       count(*) FILTER (WHERE token_expires_at > @soon::timestamptz) AS valid,
       count(*) FILTER (WHERE token_expires_at <= @soon::timestamptz AND token_expires_at > @now::timestamptz) AS expiring,
       count(*) FILTER (WHERE token_expires_at <= @now::timestamptz) AS expired
FROM operators WHERE issuer IS NULL AND NOT disabled;

-- name: ListOpenInvitations :many
-- These wait for a checker or for the newcomer. Only the newest 10,000 requests are looked at.
SELECT a.id FROM (SELECT r.id, r.kind, r.status, r.decided_at FROM approvals r ORDER BY r.id DESC LIMIT 10000) a
WHERE a.kind = 'operator' AND (a.status = 'pending' OR a.status = 'approved' AND a.decided_at > @approved_since::timestamptz)
  AND NOT EXISTS (SELECT FROM operators o WHERE o.id = a.id)
ORDER BY a.id DESC LIMIT 50;

-- name: DisableOperator :one
UPDATE operators SET disabled = true WHERE id = @operator RETURNING *;

-- name: GetOperatorByToken :one
SELECT * FROM operators WHERE token_hash = @token_hash AND NOT disabled;

-- name: ListOperators :many
SELECT * FROM operators WHERE id < @before ORDER BY id DESC LIMIT @max_rows;

-- name: IsOperatorNameTaken :one
SELECT EXISTS (SELECT FROM operators WHERE lower(name) = lower(@name));

-- name: LockFirstOperator :exec
SELECT id FROM operators ORDER BY id LIMIT 1 FOR NO KEY UPDATE;

-- name: HasSeveralOperators :one
SELECT EXISTS (SELECT FROM operators OFFSET 1);

-- name: HasInvitationEnded :one
-- An invitation ends when it expires, when it is used, or when either of its operators is disabled.
SELECT (now() > @expires_at::timestamptz
        OR EXISTS (SELECT FROM operators WHERE id = @newcomer OR id IN (@requested_by, @approved_by) AND disabled))::boolean AS ended;
