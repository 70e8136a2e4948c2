package onboarding

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// ClearedUp is what ended because some devices were revoked.
type ClearedUp struct {
	Delegations []id.Delegation
	Transfers   []id.Transfer
}

// ClearUp stops the transfers that revoked devices left waiting. Unless they were only
// replaced, it ends the delegations that they granted too. It is safe to repeat.
func ClearUp(ctx context.Context, pool *pgxpool.Pool, committer *groupcommit.Committer, origin audit.Origin, revoked []customer.Device, replaced bool) (cleared ClearedUp, err error) {
	stopper := payment.Stopper{Pool: pool, Committer: committer, SparesEscrows: origin.IsCustomer()}
	for _, device := range revoked {
		if !replaced {
			ended, err := delegation.EndGrantedBy(ctx, pool, committer, origin, device)
			if err != nil {
				return cleared, err
			}
			stopped, err := stopper.StopDelegates(ctx, origin, device)
			if err != nil {
				return cleared, err
			}
			cleared.Delegations, cleared.Transfers = append(cleared.Delegations, ended...), append(cleared.Transfers, stopped...)
		}
		stopped, err := stopper.StopAll(ctx, origin, device)
		if err != nil {
			return cleared, err
		}
		cleared.Transfers = append(cleared.Transfers, stopped...)
	}
	return cleared, nil
}

// ClearUpAgain is ClearUp for a device that was revoked earlier, in case that was cut short. Whether it
// was lost or replaced is read from the audit trail, since a revoked device's own word counts for nothing.
func ClearUpAgain(ctx context.Context, pool *pgxpool.Pool, committer *groupcommit.Committer, origin audit.Origin, owner id.Customer, device id.Device) error {
	lost, err := queries.On(pool).ListLostWith(ctx, device)
	if err != nil {
		return err
	}
	revoked := []customer.Device{{ID: device, Customer: owner}}
	for _, each := range lost {
		if each != device {
			revoked = append(revoked, customer.Device{ID: each, Customer: owner})
		}
	}
	_, err = ClearUp(ctx, pool, committer, origin, revoked, !slices.Contains(lost, device))
	return err
}
