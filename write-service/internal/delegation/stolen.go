package delegation

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
)

// EndGrantedBy ends the delegations that a revoked device gave their terms, or else a thief's
// accomplice could go on sending. One whose device is not recorded may be this one's, and ends too.
func EndGrantedBy(ctx context.Context, pool *pgxpool.Pool, committer *groupcommit.Committer, origin audit.Origin, device customer.Device) (ended []id.Delegation, err error) {
	granted, err := postgres.All(ctx, pool, customer.ScanDelegation, customer.SelectDelegations+`
		WHERE account_id = ANY ((SELECT account_ids FROM customers WHERE id = $1)::uuid[]) AND revoked_at IS NULL AND coalesce(device_id, $2) = $2`,
		device.Customer, device.ID)
	if err != nil || len(granted) == 0 {
		return nil, err
	}
	for _, d := range granted {
		ended = append(ended, d.ID)
	}
	return ended, committer.Do(ctx, endAll{origin, device, granted})
}

// endAll is the command that ends some of one owner's delegations.
type endAll struct {
	origin audit.Origin
	device customer.Device
	about  []customer.Delegation // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c endAll) Need(needs *book.Needs) {
	needs.Customers = append(needs.Customers, c.device.Customer)
	for _, d := range c.about {
		needs.Customers = append(needs.Customers, d.Delegate)
		needs.Delegations = append(needs.Delegations, d.Account)
	}
}

// Decide implements book.Command.
func (c endAll) Decide(b *book.Book) error {
	for _, d := range c.about {
		if _, wasInForce := end(b, d.ID); wasInForce {
			b.Record(c.origin.Does("delegation.revoke", audit.On(d.Account)).Allowed(map[string]any{"delegation_id": d.ID, "device_id": c.device.ID}))
		}
	}
	return nil
}
