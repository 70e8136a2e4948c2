package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
)

// FindApproval returns one request.
func FindApproval(ctx context.Context, db postgres.Querier, wanted id.Approval) (approval.Approval, error) {
	return Approvals.One(ctx, db, `WHERE id = $1`, wanted)
}

// ApprovalsByID returns those of some requests that exist.
func ApprovalsByID(ctx context.Context, db postgres.Querier, wanted ...id.Approval) ([]approval.Approval, error) {
	return Approvals.All(ctx, db, `WHERE id = ANY($1)`, wanted)
}

// FindApprovalByKey returns the request that an operator made under an idempotency key.
func FindApprovalByKey(ctx context.Context, db postgres.Querier, by id.Operator, key string) (approval.Approval, error) {
	return Approvals.One(ctx, db, `WHERE requested_by = $1 AND idempotency_key = $2`, by, key)
}

// ListApprovals returns requests whose ids are below before, highest first. An empty status means any.
func ListApprovals(ctx context.Context, db postgres.Querier, status approval.Status, before id.Approval, limit int) ([]approval.Approval, error) {
	return Approvals.pageByStatus(ctx, db, string(status), before, limit)
}

// ListAdjustments is ListApprovals for the requests to adjust an account.
func ListAdjustments(ctx context.Context, db postgres.Querier, status approval.Status, before id.Approval, limit int) ([]approval.Approval, error) {
	if status == "" {
		return Approvals.All(ctx, db, `WHERE kind = 'adjustment' AND `+pageByID, before, limit)
	}
	return Approvals.All(ctx, db, `WHERE kind = 'adjustment' AND status = $3 AND `+pageByID, before, limit, string(status))
}

// PendingApprovalsAbout returns the oldest pending requests that name any of some breaks, transfers or statements.
func PendingApprovalsAbout(ctx context.Context, db postgres.Querier, breaks []id.Break, transfers []id.Transfer, statements []id.Statement, limit int) ([]approval.Approval, error) {
	return Approvals.All(ctx, db, `WHERE status = 'pending' AND (break_id = ANY($1) OR transfer_id = ANY($2) OR kind = 'withdrawal' AND statement_id = ANY($3))
		ORDER BY id LIMIT $4`, breaks, transfers, statements, limit)
}
