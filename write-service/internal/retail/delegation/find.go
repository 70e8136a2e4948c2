package delegation

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Find returns one of an account's delegations, in force or not, and the account's owner.
func Find(ctx context.Context, pool *pgxpool.Pool, account id.Account, wanted id.Delegation) (d customer.Delegation, owner id.Customer, err error) {
	d, err = tables.FindDelegation(ctx, pool, account, wanted)
	if err != nil {
		return d, owner, err
	}
	owner, err = queries.Expecting("delegation", pool).GetAccountOwner(ctx, account)
	return d, owner, err
}
