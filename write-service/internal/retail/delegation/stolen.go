package delegation

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// EndGrantedBy ends the delegations that a revoked device gave their terms, or else a thief's
// accomplice could go on sending. One whose device is not recorded may be this one's, and ends too.
func EndGrantedBy(ctx context.Context, pool *pgxpool.Pool, committer *groupcommit.Committer, origin audit.Origin, device customer.Device) (ended []id.Delegation, err error) {
	granted, err := tables.DelegationsGrantedBy(ctx, pool, device)
	if err != nil || len(granted) == 0 {
		return nil, err
	}
	return groupcommit.Do(ctx, committer, EndAll{Origin: origin, Device: device, About: granted})
}

// EndAll is the command that ends the delegations which a revoked device granted.
type EndAll struct {
	Origin audit.Origin
	Device customer.Device
	About  []customer.Delegation // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c EndAll) Need(needs *book.Needs) {
	book.Customers.Need(needs, c.Device.Customer)
	for _, d := range c.About {
		book.Customers.Need(needs, d.Delegate)
		book.Delegations.Need(needs, d.ID)
	}
}

// Decide implements book.Command.
func (c EndAll) Decide(b *book.Book) (ended []id.Delegation, _ error) {
	for _, d := range c.About {
		if _, wasInForce := End(b, d.ID); wasInForce {
			b.Record(c.Origin.Does("delegation.revoke", audit.On(d.Account)).Allowed(map[string]any{"delegation_id": d.ID, "device_id": c.Device.ID}))
		}
		ended = append(ended, d.ID)
	}
	return ended, nil
}
