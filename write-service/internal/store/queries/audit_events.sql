-- name: ListAuditEventsOf :many
-- Returns an object's records, newest first.
SELECT occurred_at, actor_type, actor_token, action, decision, reason_code, correlation_id, details
FROM audit_events WHERE object_id = @object::uuid ORDER BY id DESC LIMIT @most;

-- name: IsCommitOlderThan :one
-- Reports whether the first commit from a number on is older than an age. Every commit that
-- moves money has an audit record.
SELECT ((SELECT occurred_at FROM audit_events WHERE written_by >= @first_commit ORDER BY written_by LIMIT 1)
        < now() - (@age::interval) IS TRUE)::boolean;

-- name: GetLatestTheftReport :one
-- Returns when staff last stopped a customer's stolen phone.
SELECT occurred_at FROM audit_events WHERE object_id = @customer AND action = 'phone.stolen' AND decision = 'allowed' ORDER BY id DESC LIMIT 1;
