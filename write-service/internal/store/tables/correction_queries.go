package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// The first condition on the kind is the index's own, and lets a prepared statement use it.
const correcting = `WHERE kind IN ('reversal', 'resolution') AND kind = $1 AND transfer_id = $2 `

// PendingCorrections returns a transfer's pending reversals, or its pending resolutions, oldest first.
func PendingCorrections(ctx context.Context, db postgres.Querier, kind approval.Kind, of id.Transfer) ([]approval.Approval, error) {
	return Approvals.All(ctx, db, correcting+`AND status = 'pending' ORDER BY id`, string(kind), of)
}

// LatestReversal returns the newest request to reverse a transfer that is pending, or else the newest of all.
func LatestReversal(ctx context.Context, db postgres.Querier, of id.Transfer) (approval.Approval, error) {
	return Approvals.One(ctx, db, correcting+`ORDER BY status = 'pending' DESC, id DESC LIMIT 1`, string(approval.Reversal), of)
}

// PendingRequestsAbout returns the newest pending requests that are about a customer, their accounts, or some transfers.
func PendingRequestsAbout(ctx context.Context, db postgres.Querier, c customer.Customer, transfers []id.Transfer, limit int) ([]approval.Approval, error) {
	return Approvals.All(ctx, db, `WHERE status = 'pending' AND ((access ->> 'customer_id') = $1 OR account_id = ANY ($2) OR transfer_id = ANY ($3))
		ORDER BY id DESC LIMIT $4`, c.ID.String(), c.Accounts, transfers, limit)
}
