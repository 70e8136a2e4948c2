// Package backend holds the bank's own systems, which the API calls services: what each may
// do, the keys that it signs in with, and its tokens. Two operators register one, or give it
// a key, and one admin can take either away.
package backend

import (
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
)

// The scopes. Each use case in package staff says which one opens it, if any does.
const (
	Customers            = "customers"
	LedgerRead           = "ledger:read"
	LedgerPost           = "ledger:post"
	LedgerDebitCustomers = "ledger:debit_customers"
)

// Scopes lists every scope.
var Scopes = []string{Customers, LedgerRead, LedgerPost, LedgerDebitCustomers}

// ScopesAmong returns some scopes in one order and once each, so that a repeat is the same
// request. It refuses none at all, and any that is not allowed.
func ScopesAmong(wanted, allowed []string) ([]string, error) {
	if len(wanted) == 0 || slices.ContainsFunc(wanted, func(scope string) bool { return !slices.Contains(allowed, scope) }) {
		return nil, fmt.Errorf("must list one or more of %v", allowed)
	}
	return slices.DeleteFunc(slices.Clone(allowed), func(scope string) bool { return !slices.Contains(wanted, scope) }), nil
}

// BackEnd is one that two operators have registered.
type BackEnd struct {
	ID                      id.BackEnd
	Name                    string
	Scopes                  []string
	RegisteredAt, RevokedAt time.Time
	Keys                    []Key // oldest first, with those that were removed or only asked for
}

// Revoked reports whether the back end's access has ended for good.
func (b BackEnd) Revoked() bool { return !b.RevokedAt.IsZero() }

// Key is one of a back end's keys. A time is zero if that has not happened.
type Key struct {
	ID                             id.BackEndKey
	Public                         PublicKey
	AddedAt, LastUsedAt, RemovedAt time.Time
}

// Approved reports whether a second operator has agreed to the key.
func (k Key) Approved() bool { return !k.AddedAt.IsZero() }

// Removed reports whether the key has been taken away.
func (k Key) Removed() bool { return !k.RemovedAt.IsZero() }
