-- name: LapseApproval :execrows
-- It waits for a verdict that is being committed, and then changes nothing.
UPDATE approvals SET status = 'obsolete', obsolete_reason = @reason, decided_at = @decided_at WHERE id = @approval_id AND status = 'pending';

-- name: LockApproval :exec
SELECT id FROM approvals WHERE id = @approval_id FOR NO KEY UPDATE;

-- name: WithdrawApproval :exec
UPDATE approvals SET status = 'withdrawn', decided_at = @decided_at WHERE id = @approval_id AND status = 'pending';

-- name: LockResolutions :exec
-- Whoever requests a resolution holds this until they commit, so that two opposite ones cannot miss each other.
-- It is one lock for all, since an upload may request thousands, and must not lock their transfers.
SELECT pg_advisory_xact_lock(hashtext('resolutions'), 0);

-- name: IsOperatorDisabled :one
SELECT disabled FROM operators WHERE id = @operator;

-- name: IsKeyEnrolled :one
-- A key that has signed in is never enrolled again, and a step-up key never signs in, even once its device is revoked.
SELECT (EXISTS (SELECT FROM devices d WHERE d.customer_id = @customer AND (d.public_key = @key OR d.public_key = @step_up_key))
        OR EXISTS (SELECT FROM device_details x WHERE x.customer_id = @customer AND x.step_up_key = @key))::boolean AS enrolled;

-- name: IsAnyAccountClosed :one
SELECT EXISTS (SELECT FROM accounts WHERE id = ANY (sqlc.slice(ids)) AND status = 'closed');
