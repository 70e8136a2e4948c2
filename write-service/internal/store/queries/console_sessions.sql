-- name: StartConsoleSession :exec
-- It also deletes the operator's sessions that have expired, and all but the newest of the rest.
WITH ended AS (
    DELETE FROM console_sessions s WHERE s.operator_id = @operator AND (s.expires_at <= now() OR s.id = ANY (ARRAY(
        SELECT o.id FROM console_sessions o WHERE o.operator_id = @operator ORDER BY o.expires_at DESC OFFSET @others_kept::integer)))
)
INSERT INTO console_sessions (id, operator_id, expires_at, sealed_token, vouched_at)
VALUES (@id, @operator, now() + (@lifetime::interval), @sealed_token, CASE WHEN @by_provider::boolean THEN now() END);

-- name: GetConsoleSession :one
SELECT operator_id, sealed_token, vouched_at FROM console_sessions WHERE id = @session AND expires_at > @now;

-- name: ClaimConsoleSessionRecheck :execrows
-- It changes no row if another request is asking the provider, or has had its answer.
UPDATE console_sessions SET asking_until = now() + (@lease::interval)
WHERE id = @session AND vouched_at = @vouched_at AND (asking_until IS NULL OR asking_until <= now());

-- name: ReleaseConsoleSessionRecheck :exec
UPDATE console_sessions SET asking_until = NULL WHERE id = @session;

-- name: FinishConsoleSessionRecheck :exec
UPDATE console_sessions SET sealed_token = @sealed_token, vouched_at = now(), asking_until = NULL WHERE id = @session;

-- name: DeleteConsoleSessionsOf :exec
DELETE FROM console_sessions WHERE operator_id = @operator;

-- name: DeleteConsoleSession :exec
DELETE FROM console_sessions WHERE id = @session;

-- name: DeleteExpiredConsoleSessions :exec
DELETE FROM console_sessions WHERE id = ANY (ARRAY(SELECT s.id FROM console_sessions s WHERE s.expires_at < @now FOR UPDATE SKIP LOCKED));
