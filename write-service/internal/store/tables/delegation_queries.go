package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// FindDelegation returns one of an account's delegations, in force or not.
func FindDelegation(ctx context.Context, db postgres.Querier, account id.Account, wanted id.Delegation) (customer.Delegation, error) {
	return Delegations.One(ctx, db, `WHERE id = $1 AND account_id = $2`, wanted, account)
}

// ListDelegationsInForce returns an account's delegations whose ids are below before, highest
// first: all of them for its owner, and for anyone else only their own.
func ListDelegationsInForce(ctx context.Context, db postgres.Querier, viewer id.Customer, account id.Account, before id.Delegation, limit int) ([]customer.Delegation, error) {
	return Delegations.All(ctx, db, `WHERE account_id = $3 AND revoked_at IS NULL
		AND $4 IN (delegate_id, (SELECT owner_id FROM accounts WHERE id = $3)) AND `+pageByID, before, limit, account, viewer)
}

// DelegationsGrantedBy returns the delegations in force whose terms a device set. One whose
// device is not recorded may be this one's, and is returned too.
func DelegationsGrantedBy(ctx context.Context, db postgres.Querier, device customer.Device) ([]customer.Delegation, error) {
	return Delegations.All(ctx, db, `WHERE account_id = ANY ((SELECT account_ids FROM customers WHERE id = $1)::uuid[])
		AND revoked_at IS NULL AND coalesce(device_id, $2) = $2`, device.Customer, device.ID)
}
