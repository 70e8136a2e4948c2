-- name: AddClaim :execrows
-- It adds no row if the transfer has a claim already.
INSERT INTO claims (id, claimant_id, recipient_id, reason, status, evidence, decided_by, created_at, updated_at)
VALUES (@id, @claimant, (SELECT a.owner_id FROM accounts a WHERE a.id = @paid_account), @reason, 'open', '[]', '', now(), now())
ON CONFLICT (id) DO NOTHING;

-- name: UpdateClaim :exec
UPDATE claims SET status = @status, evidence = @evidence, decided_by = @decided_by, approval_id = @approval, updated_at = @updated_at,
                  obsolete_reason = @obsolete_reason, repayment = @repayment
WHERE id = @id;

-- name: GetClaim :one
SELECT * FROM claims WHERE id = @claim;

-- name: LockClaim :exec
SELECT id FROM claims WHERE id = @claim FOR NO KEY UPDATE;

-- name: ListClaims :many
SELECT * FROM claims WHERE id < @before ORDER BY id DESC LIMIT @max_rows;

-- name: ListClaimsByStatus :many
SELECT * FROM claims WHERE status = @status AND id < @before ORDER BY id DESC LIMIT @max_rows;

-- name: ListClaimsByClaimant :many
SELECT * FROM claims WHERE claimant_id = @claimant AND id < @before ORDER BY id DESC LIMIT @max_rows;

-- name: ListClaimsByRecipient :many
-- A recipient does not see a claim until an operator has looked into it.
SELECT * FROM claims WHERE recipient_id = @recipient AND json_array_length(evidence) > 0 AND id < @before ORDER BY id DESC LIMIT @max_rows;

-- name: HasUnfinishedClaim :one
-- Says whether a claim of a customer's, or against them, still needs one of their accounts to be open.
SELECT EXISTS (SELECT FROM claims m
               WHERE (m.claimant_id = @customer OR m.recipient_id = @customer)
                 AND (m.status IN ('open', 'awaiting_verdict') OR m.status = 'won' AND m.repayment = 'outstanding')
                 AND (SELECT t.status <> 'REVERSED' AND @account::uuid IN (t.source_account_id, t.destination_account_id) FROM transfers t WHERE t.id = m.id));
