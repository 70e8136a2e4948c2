package delegation

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/customer"
)

// Find returns one of an account's delegations, in force or not, and the account's owner.
func Find(ctx context.Context, pool *pgxpool.Pool, account id.Account, wanted id.Delegation) (d customer.Delegation, owner id.Customer, err error) {
	d, err = postgres.One(ctx, pool, "delegation", customer.ScanDelegation, customer.SelectDelegations+`WHERE id = $1 AND account_id = $2`, wanted, account)
	if err != nil {
		return d, owner, err
	}
	owner, err = postgres.One(ctx, pool, "delegation", pgx.RowTo[id.Customer], `SELECT owner_id FROM accounts WHERE id = $1`, account)
	return d, owner, err
}

// InForce returns an account's delegations older than before, newest first: all
// of them for its owner, and for anyone else only their own.
func InForce(ctx context.Context, pool *pgxpool.Pool, viewer id.Customer, account id.Account, before id.Delegation, limit int) ([]customer.Delegation, error) {
	return postgres.All(ctx, pool, customer.ScanDelegation, customer.SelectDelegations+`
		WHERE account_id = $1 AND revoked_at IS NULL AND $2 IN (delegate_id, (SELECT owner_id FROM accounts WHERE id = $1)) AND id < $3
		ORDER BY id DESC LIMIT $4`, account, viewer, before, limit)
}
