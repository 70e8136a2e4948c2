package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
)

// FindOpenItem returns one item.
func FindOpenItem(ctx context.Context, db postgres.Querier, wanted id.OpenItem) (openitem.Item, error) {
	return OpenItems.One(ctx, db, `WHERE id = $1`, wanted)
}

// OpenItemsOf returns every item of a customer.
func OpenItemsOf(ctx context.Context, db postgres.Querier, owner id.Customer) ([]openitem.Item, error) {
	return OpenItems.All(ctx, db, `WHERE customer_id = $1`, owner)
}

// OutstandingItemsOf returns the items that arose from some transfers and are not cleared, oldest first.
func OutstandingItemsOf(ctx context.Context, db postgres.Querier, transfers []id.Transfer) ([]openitem.Item, error) {
	return OpenItems.All(ctx, db, `WHERE transfer_id = ANY($1) AND outstanding > 0 ORDER BY id`, transfers)
}

// OpenItemFilter narrows a list. Its zero value lets every item through.
type OpenItemFilter struct {
	OnlyOutstanding bool
	Transfer        *id.Transfer
}

// ListOpenItems returns items whose ids are below before, highest first.
func ListOpenItems(ctx context.Context, db postgres.Querier, filter OpenItemFilter, before id.OpenItem, limit int) ([]openitem.Item, error) {
	condition, args := `id < $1`, []any{before, limit}
	if filter.OnlyOutstanding {
		condition += ` AND outstanding > 0`
	}
	if filter.Transfer != nil {
		condition, args = condition+` AND transfer_id = $3`, append(args, *filter.Transfer)
	}
	return OpenItems.All(ctx, db, `WHERE `+condition+` ORDER BY id DESC LIMIT $2`, args...)
}
