// Package balance answers "how much is in this account, and may you see it?".
// A balance may be old if it says so. Permission to see it may not.
package balance

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/read-service/internal/projection"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

// Source is where a balance was read.
type Source string

// The sources.
const (
	FromProjection Source = "projection"
	FromLedger     Source = "ledger"
)

var (
	errVersionUnmet = problem.New(problem.Unavailable, "unavailable", "The account is not known to have reached min_version.")
	errUnconfirmed  = problem.New(problem.Unavailable, "unavailable", "The bank cannot confirm your access now. Ask again shortly.")

	served = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_balances_served_total", Help: "Balances served, from the projection, from the ledger, or stale.",
	}, []string{"source"})
)

// Balance is an account's state at a known time.
type Balance struct {
	events.Account
	AccountID string
	Version   int64
	AsOf      time.Time
	Source    Source
	Stale     bool
}

// Reader reads balances.
type Reader struct {
	finder *finder
	clock  *ledger.Clock
	bound  time.Duration
}

// NewReader returns a reader for which anything older than bound is stale. The
// pool is for it alone.
func NewReader(store *projection.Store, clock *ledger.Clock, pool *pgxpool.Pool, bound time.Duration, log *slog.Logger) *Reader {
	return &Reader{finder: newFinder(store, clock, pool, log), clock: clock, bound: bound}
}

// Close waits for the look-ups in progress. Stop the callers first.
func (r *Reader) Close() { r.finder.close() }

func (r *Reader) age(fact ledger.Fact) time.Duration {
	moment, _ := r.clock.Estimate()
	return moment.Now.Sub(fact.AsOf)
}

// fresh leaves a tenth of the bound for the reply to reach the customer.
func (r *Reader) fresh(fact ledger.Fact) bool { return r.age(fact) <= r.bound-r.bound/10 }

// Balance returns one of the caller's balances, at minVersion or later.
func (r *Reader) Balance(ctx context.Context, caller token.Session, account id.Account, minVersion int64) (Balance, error) {
	key, owner := account.String(), []byte(caller.Customer.String())
	found, err := r.findAs(ctx, caller, func(fact ledger.Fact) bool {
		// Someone else's account goes to the ledger as a missing one does, so that
		// the two look alike. This only chooses the way: balanceIn judges access.
		return r.fresh(fact) && (fact.Key != key || fact.Version >= minVersion && bytes.Contains(fact.State, owner))
	}, key)
	if err != nil {
		return Balance{}, err
	}
	balance, err := r.balanceIn(found, caller, key)
	if err == nil && balance.Version < minVersion {
		return Balance{}, errVersionUnmet
	}
	return balance, err
}

// Accounts returns the caller's balances, newest account first, starting after
// the account with the id before, if that is set. more says whether there are others.
func (r *Reader) Accounts(ctx context.Context, caller token.Session, before string, limit int) (balances []Balance, more bool, err error) {
	key := caller.Customer.String()
	found, err := r.findAs(ctx, caller, r.fresh, key)
	if err != nil {
		return nil, false, err
	}
	var customer events.Customer
	if err := r.confirm(found, key, &customer); err != nil {
		return nil, false, err
	}
	keys := customer.AccountIDs
	if at := slices.Index(keys, before); at >= 0 {
		keys = keys[:at]
	}
	slices.Reverse(keys)
	keys, more = keys[:min(limit, len(keys))], len(keys) > limit

	if found, err = r.finder.find(ctx, r.fresh, keys...); err != nil {
		return nil, false, err
	}
	balances = make([]Balance, len(keys))
	for i, key := range keys {
		if balances[i], err = r.balanceIn(found, caller, key); err != nil {
			return nil, false, err
		}
	}
	return balances, more, nil
}

// findAs finds a key's fact together with the caller's device, and refuses a
// caller whose session has been revoked.
func (r *Reader) findAs(ctx context.Context, caller token.Session, usable func(ledger.Fact) bool, key string) (findings, error) {
	deviceKey := caller.Device.String()
	found, err := r.finder.find(ctx, usable, deviceKey, key)
	if err != nil {
		return findings{}, err
	}
	var device events.Device
	if err := r.confirm(found, deviceKey, &device); err != nil {
		return findings{}, err
	}
	switch _, signedOut := device.RevokedSessions[caller.ID.String()]; {
	case device.CustomerID != caller.Customer.String():
		return findings{}, token.ErrInvalid
	case device.Revoked:
		return findings{}, token.ErrDeviceRevoked
	case signedOut:
		return findings{}, token.ErrSessionRevoked
	}
	return found, nil
}

// confirm decodes a fact about the caller that access rests on. It must exist, and be within the bound.
func (r *Reader) confirm(found findings, key string, state any) error {
	fact, exists := found.facts[key]
	switch {
	case !exists && found.ledgerErr == nil:
		return token.ErrInvalid
	case !exists || r.age(fact) > r.bound:
		return cmp.Or(found.ledgerErr, error(errUnconfirmed))
	}
	return decode(fact, state)
}

func (r *Reader) balanceIn(found findings, caller token.Session, key string) (Balance, error) {
	fact, exists := found.facts[key]
	if !exists {
		return Balance{}, cmp.Or(found.ledgerErr, error(problem.Missing("account")))
	}
	b := Balance{AccountID: key, Version: fact.Version, AsOf: fact.AsOf.UTC(), Source: found.source, Stale: r.age(fact) > r.bound}
	if err := decode(fact, &b.Account); err != nil {
		return Balance{}, err
	}
	// An account never changes owner, so this much of a stale fact is not stale.
	if b.OwnerID != caller.Customer.String() {
		return Balance{}, cmp.Or(found.ledgerErr, error(problem.Missing("account")))
	}
	if b.Stale {
		served.WithLabelValues("stale").Inc()
	} else {
		served.WithLabelValues(string(b.Source)).Inc()
	}
	return b, nil
}

func decode(fact ledger.Fact, state any) error {
	if json.Unmarshal(fact.State, state) != nil { // its message could quote an account number
		return fmt.Errorf("the record of %s is damaged; `read-service rebuild` repairs it", fact.Key)
	}
	return nil
}
