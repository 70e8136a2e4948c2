-- name: ListKeys :many
SELECT name, id, state, step, since, last_used_at FROM keys
ORDER BY name, array_position(ARRAY['active', 'next', 'previous', 'retired'], state), since DESC, id;

-- name: LockKeys :exec
-- Makes processes record the keys of one name in turn.
SELECT pg_advisory_xact_lock(hashtext('record of ' || @name::text));

-- name: TryLockRotation :one
-- The lock lasts as long as the connection.
SELECT pg_try_advisory_lock(hashtext('rotation of ' || @name::text))::boolean;

-- name: PutKey :exec
INSERT INTO keys (name, id, state, step, since) VALUES (@name, @key, @state, @step, @now)
ON CONFLICT (name, id) DO UPDATE
SET state = excluded.state, step = excluded.step, since = CASE WHEN keys.state = excluded.state THEN keys.since ELSE excluded.since END;

-- name: DeleteKey :exec
DELETE FROM keys WHERE name = @name AND id = @key;

-- name: NoteKeyUsed :exec
UPDATE keys SET last_used_at = @now WHERE name = @name AND id = @key;

-- name: GetNewestAuditCommit :one
-- The lower bound is for the reason that ledger_mark has one.
SELECT e.written_by FROM audit_events e WHERE e.written_by >= (SELECT max(r.written_by) FROM audit_records r) ORDER BY e.written_by DESC LIMIT 1;

-- name: CountOpenInvitations :one
-- Counts the invitations from before a time that can still be accepted, or may yet be approved.
SELECT count(*) FROM approvals a
WHERE a.kind = 'operator' AND a.created_at < @before
  AND (a.status = 'pending' OR a.status = 'approved' AND a.decided_at > @approved_after AND NOT EXISTS (SELECT FROM operators o WHERE o.id = a.id));
