package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// FindCustomerAccount returns an account, unless it is one of the bank's own.
func FindCustomerAccount(ctx context.Context, db postgres.Querier, wanted id.Account) (ledger.Account, error) {
	return Accounts.One(ctx, db, `WHERE id = $1 AND owner_id IS NOT NULL`, wanted)
}

// AccountsByID returns those of some accounts that exist, newest first.
func AccountsByID(ctx context.Context, db postgres.Querier, wanted []id.Account) ([]ledger.Account, error) {
	return Accounts.All(ctx, db, `WHERE id = ANY($1) ORDER BY id DESC`, wanted)
}

// AccountsByIDOrNumber returns the accounts that have either an id or a number.
func AccountsByIDOrNumber(ctx context.Context, db postgres.Querier, wanted id.Account, number string) ([]ledger.Account, error) {
	return Accounts.All(ctx, db, `WHERE id = $1 OR number = $2`, wanted, number)
}
