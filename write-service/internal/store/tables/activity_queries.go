package tables

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// DelegationsOfAccounts returns the delegations in force on some accounts, newest first.
func DelegationsOfAccounts(ctx context.Context, db postgres.Querier, accounts []id.Account) ([]customer.Delegation, error) {
	return Delegations.All(ctx, db, `WHERE account_id = ANY($1) AND revoked_at IS NULL ORDER BY created_at DESC`, accounts)
}

// OpenTransfersInvolving returns those of some senders' open transfers that a customer sent or pays for, newest first.
func OpenTransfersInvolving(ctx context.Context, db postgres.Querier, of id.Customer, senders []id.Customer, limit int) ([]transfer.Transfer, error) {
	// CASE keeps the planner on the index of open transfers.
	return Transfers.All(ctx, db, `WHERE `+isOpen+` AND caller_id = ANY($2) AND CASE WHEN $1 IN (caller_id, owner_id) THEN true END
		ORDER BY created_at DESC, id DESC LIMIT $3`, of, senders, limit)
}

// TransfersSince returns the transfers since a time, newest first, that have not failed: those that a customer
// sent, and those sent under a delegation that one of some devices of theirs granted.
func TransfersSince(ctx context.Context, db postgres.Querier, of id.Customer, devices []id.Device, since time.Time, limit int) ([]transfer.Transfer, error) {
	const recent = ` AND created_at > $3 AND status <> 'FAILED'` + newestFirst
	return Transfers.All(ctx, db, `WHERE id = ANY (ARRAY(
		(SELECT id FROM transfers WHERE `+SentTransfers.condition+recent+`) UNION ALL
		(SELECT id FROM transfers t WHERE `+DelegatedTransfers.condition+`
			AND (SELECT d.device_id IS NULL OR d.device_id = ANY($2) FROM delegations d WHERE d.id = t.delegation_id)`+recent+`)))`+newestFirst,
		of, devices, since, limit)
}
