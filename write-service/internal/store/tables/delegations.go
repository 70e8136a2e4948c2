package tables

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// Delegations is the table of who may use someone else's account.
var Delegations = describe("delegations", "delegation", byID,
	identifier("id", func(d *customer.Delegation) *id.Delegation { return &d.ID }),
	identifier("account_id", func(d *customer.Delegation) *id.Account { return &d.Account }).fixed(),
	identifier("delegate_id", func(d *customer.Delegation) *id.Customer { return &d.Delegate }).fixed(),
	text("access", func(d *customer.Delegation) *customer.Access { return &d.Access }),
	bigint("daily_cap", func(d *customer.Delegation) *money.Amount { return &d.DailyCap }),
	plain("usage_day", "date", func(d *customer.Delegation) *time.Time { return &d.Usage.Day }),
	bigint("used_amount", func(d *customer.Delegation) *money.Amount { return &d.Usage.Amount }),
	identifier("device_id", func(d *customer.Delegation) *id.Device { return &d.Device }),
	plain("created_at", "timestamptz", func(d *customer.Delegation) *time.Time { return &d.CreatedAt }).fixed(),
	plain("revoked_at", "timestamptz", func(d *customer.Delegation) **time.Time { return &d.RevokedAt }),
)

var delegationsInBatch = inBatch{
	reads: []load{
		loadBy(book.Delegations.Index, book.Delegations, Delegations, `WHERE id = ANY($1)`),
		loadBy(book.DelegationsByAccount, book.Delegations, Delegations, `WHERE account_id = ANY($1) AND revoked_at IS NULL`),
	},
	write: updateAndInsert(book.Delegations, Delegations),
}
