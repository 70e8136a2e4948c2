package onboarding

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
)

// Profile is a customer with what they own.
type Profile struct {
	Customer customer.Customer
	Accounts []ledger.Account
	Devices  []customer.Device // the newest 100
}

// FindProfile returns a customer's profile.
func FindProfile(ctx context.Context, pool *pgxpool.Pool, wanted id.Customer) (p Profile, err error) {
	if p.Customer, err = postgres.One(ctx, pool, "customer", customer.Scan, customer.Select+`WHERE id = $1`, wanted); err != nil {
		return Profile{}, err
	}
	if p.Accounts, err = postgres.All(ctx, pool, ledger.ScanAccount, ledger.SelectAccounts+`WHERE id = ANY($1) ORDER BY id DESC`, p.Customer.Accounts); err != nil {
		return Profile{}, err
	}
	p.Devices, err = postgres.All(ctx, pool, customer.ScanDeviceWithKey, customer.SelectDevicesWithKeys+`WHERE customer_id = $1 ORDER BY created_at DESC LIMIT 100`, wanted)
	return p, err
}

// FindAccount returns a customer's account.
func FindAccount(ctx context.Context, db postgres.Querier, wanted id.Account) (ledger.Account, error) {
	return postgres.One(ctx, db, "account", ledger.ScanAccount, ledger.SelectAccounts+`WHERE id = $1 AND owner_id IS NOT NULL`, wanted)
}
