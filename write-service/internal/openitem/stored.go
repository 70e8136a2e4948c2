package openitem

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// Select starts a query whose rows Scan reads.
const Select = `SELECT id, kind, cause, transfer_id, account_id, customer_id, currency, amount, outstanding, written_off, in_doubt, created_at FROM open_items `

// Scan reads a row of Select.
var Scan = pgx.RowToStructByPos[Item]

// Find returns one item.
func Find(ctx context.Context, db postgres.Querier, wanted id.OpenItem) (Item, error) {
	return postgres.One(ctx, db, "open item", Scan, Select+`WHERE id = $1`, wanted)
}

// Filter narrows a list. Its zero value lets every item through.
type Filter struct {
	OnlyOutstanding bool
	Transfer        *id.Transfer
}

// List returns items whose ids are below before, highest first.
func List(ctx context.Context, db postgres.Querier, filter Filter, before id.OpenItem, limit int) ([]Item, error) {
	condition, args := `id < $1`, []any{before, limit}
	if filter.OnlyOutstanding {
		condition += ` AND outstanding > 0`
	}
	if filter.Transfer != nil {
		condition, args = condition+` AND transfer_id = $3`, append(args, *filter.Transfer)
	}
	return postgres.All(ctx, db, Scan, Select+`WHERE `+condition+` ORDER BY id DESC LIMIT $2`, args...)
}

// OfOwners is a query of Select for every item of the customers who own the accounts in $1.
const OfOwners = Select + `WHERE customer_id = ANY (ARRAY(SELECT owner_id FROM accounts WHERE id = ANY($1)))`
