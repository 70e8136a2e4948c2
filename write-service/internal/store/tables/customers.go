package tables

import (
	"encoding/hex"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
)

// Customers is the table of customers. A customer's row is the lock for their keys, devices and limits.
var Customers = describe("customers", "customer", byID,
	identifier("id", func(c *customer.Customer) *id.Customer { return &c.ID }),
	text("name", func(c *customer.Customer) *string { return &c.Name }),
	optionalText("external_id", func(c *customer.Customer) *string { return &c.ExternalID }),
	plain("created_at", "timestamptz", func(c *customer.Customer) *time.Time { return &c.JoinedAt }).fixed(),
	plain("closed_at", "timestamptz", func(c *customer.Customer) **time.Time { return &c.ClosedAt }),
	plain("erased_at", "timestamptz", func(c *customer.Customer) **time.Time { return &c.ErasedAt }),
	text("tier", func(c *customer.Customer) *string { return &c.Limits.Tier }),
	bigint("per_transfer_limit", func(c *customer.Customer) *money.Amount { return &c.Limits.PerTransfer }),
	bigint("daily_limit", func(c *customer.Customer) *money.Amount { return &c.Limits.Daily }),
	bigint("per_recipient_limit", func(c *customer.Customer) *money.Amount { return &c.Limits.PerRecipient }),
	plain("usage_day", "date", func(c *customer.Customer) *time.Time { return &c.Usage.Day }),
	bigint("used_amount", func(c *customer.Customer) *money.Amount { return &c.Usage.Amount }),
	plain("currencies", "jsonb", func(c *customer.Customer) *limit.Currencies { return &c.Foreign }),
	plain("free_month", "date", func(c *customer.Customer) **time.Time { return &c.Free.Month }),
	plain("free_used", "integer", func(c *customer.Customer) *int { return &c.Free.Used }),
	plain("account_ids", "text", func(c *customer.Customer) *[]id.Account { return &c.Accounts }).storing(accountsAsText).writing("%s::uuid[]").fixed(),
	plain("delegated", "json", func(c *customer.Customer) *map[id.Account]customer.Access { return &c.Delegated }),
	bigint("version", func(c *customer.Customer) *int64 { return &c.Version }),
	text("risk_profile", func(c *customer.Customer) *string { return &c.RiskProfile }),
	plain("velocity", "json", func(c *customer.Customer) *risk.Counters { return &c.Velocity }),
	plain("checks_restored_at", "timestamptz", func(c *customer.Customer) **time.Time { return &c.ChecksRestoredAt }),
)

var (
	// Opening an account later adds it to account_ids.
	insertCustomers = Customers.insert()

	// A transfer changes only the usage, and should not pay for sending the rest.
	updateUsage      = Customers.update("usage_day", "used_amount", "velocity", "checks_restored_at")
	updateCurrencies = Customers.update("currencies")
	updateFree       = Customers.update("free_month", "free_used")
	updateTerms      = Customers.updateAllBut(updateUsage, updateCurrencies, updateFree) // whatever changes one of these raises the version, or is named below

	insertErasures = Customers.handWritten(`INSERT INTO pending_erasures (customer_id) SELECT unnest($1::uuid[])`, "id")
)

// accountsAsText writes an array's literal, since PostgreSQL has no arrays of arrays of different lengths.
func accountsAsText(c *customer.Customer) any {
	elements := make([]string, len(c.Accounts))
	for i, account := range c.Accounts {
		elements[i] = hex.EncodeToString(account[:])
	}
	return "{" + strings.Join(elements, ",") + "}"
}

var customersInBatch = inBatch{
	lock:  new(loadBy(book.Customers.Index, book.Customers, Customers, `WHERE id = ANY($1)`)),
	reads: []load{loadBy(book.CustomersByExternalID, book.Customers, Customers, `WHERE external_id = ANY($1)`)},
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		changes := book.Customers.ChangesIn(stage)
		insertCustomers.queue(pipeline, added(changes))
		updateCurrencies.queue(pipeline, rowsWhere(changes, func(before, after *customer.Customer) bool {
			return before != nil && !maps.Equal(before.Foreign, after.Foreign)
		}))
		updateFree.queue(pipeline, rowsWhere(changes, func(before, after *customer.Customer) bool { return before != nil && before.Free != after.Free }))
		updateTerms.queue(pipeline, rowsWhere(changes, func(before, after *customer.Customer) bool {
			return before != nil && (before.Limits != after.Limits || before.RiskProfile != after.RiskProfile ||
				before.Name != after.Name || before.ExternalID != after.ExternalID || before.Version != after.Version)
		}))
		updateUsage.queue(pipeline, updated(changes))
		insertErasures.queue(pipeline, rowsWhere(changes, func(before, after *customer.Customer) bool {
			return before != nil && before.ErasedAt == nil && after.ErasedAt != nil
		}))
	},
}
