package onboarding

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const devicesInProfile = 100

// Profile is a customer with what they own.
type Profile struct {
	Customer customer.Customer
	Accounts []ledger.Account
	Devices  []ListedDevice // the newest, up to devicesInProfile
}

// FindProfile returns a customer's profile.
func FindProfile(ctx context.Context, pool *pgxpool.Pool, wanted id.Customer) (Profile, error) {
	found, err := Profiles(ctx, pool, []id.Customer{wanted})
	if len(found) == 0 || err != nil {
		return Profile{}, cmp.Or[error](err, problem.Missing("customer"))
	}
	return found[0], nil
}

// Profiles returns the profiles of some customers, in the order given.
func Profiles(ctx context.Context, pool *pgxpool.Pool, wanted []id.Customer) ([]Profile, error) {
	customers, err := tables.CustomersByID(ctx, pool, wanted)
	if err != nil {
		return nil, err
	}
	var owned []id.Account
	profiles, of := make([]Profile, len(customers)), map[id.Customer]*Profile{}
	for i, c := range customers {
		profiles[i].Customer, of[c.ID], owned = c, &profiles[i], append(owned, c.Accounts...)
	}
	accounts, err := tables.AccountsByID(ctx, pool, owned)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(accounts, func(a, b ledger.Account) int { // oldest first, and so before any pot
		return cmp.Compare(slices.Index(of[a.Owner].Customer.Accounts, a.ID), slices.Index(of[b.Owner].Customer.Accounts, b.ID))
	})
	for _, a := range accounts {
		of[a.Owner].Accounts = append(of[a.Owner].Accounts, a)
	}
	devices, err := NewestDevices(ctx, pool, wanted, devicesInProfile)
	for _, d := range devices {
		of[d.Customer].Devices = append(of[d.Customer].Devices, d)
	}
	return profiles, err
}
