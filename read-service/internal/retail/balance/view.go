package balance

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

const maxAccountsInView = 1000

var errTooManyAccounts = problem.New(problem.Declined, "too_many_accounts",
	fmt.Sprintf("A stream follows at most %d accounts. Ask for their balances instead.", maxAccountsInView))

// View is every balance that a caller may see.
type View struct {
	Balances []Balance // newest account first
	Version  int64     // of the set of accounts
	AsOf     time.Time // of that set
	Basis    Basis
}

// Basis names the records that a view was made from. The view holds for as long as they keep their versions.
type Basis struct {
	epoch    int64
	keys     []string // of the device, of the customer, and then of the accounts
	versions []int64
}

// Len returns how many records there are.
func (b Basis) Len() int { return len(b.keys) }

func (b Basis) versionOf(key string) int64 {
	if i := slices.Index(b.keys, key); i >= 0 {
		return b.versions[i]
	}
	return 0
}

// Has reports whether an earlier view, made from b, had one of a later view's balances already. An account's version
// does not rise when a delegate's access changes, so a delegated one counts as new whenever the set does.
func (b Basis) Has(later View, balance Balance) bool {
	customer := later.Basis.keys[1]
	return b.epoch == later.Basis.epoch && b.versionOf(balance.AccountID) == balance.Version &&
		(!balance.Delegated() || b.versionOf(customer) == later.Version)
}

// live is stricter than fresh. It leaves half of the bound for the wait until a view is next compared.
func (r *Reader) live(record readmodel.Record) bool { return (r.bound / 2).Fresh(r.age(record)) }

// View returns a caller's view. No part of it is stale, older than an earlier view, or from before a time.
func (r *Reader) View(ctx context.Context, session token.Session, earlier Basis, since time.Time) (View, error) {
	caller := requesterOf(session)
	status, _ := r.clock.Estimate()
	view := View{Basis: Basis{epoch: status.Epoch}}
	find := func(keys ...string) (lookup, error) {
		found, err := r.finder.find(ctx, func(record readmodel.Record) bool {
			return r.live(record) && record.Version >= earlier.versionOf(record.Key) && !record.AsOf.Before(since)
		}, keys...)
		for _, key := range keys {
			view.Basis.keys, view.Basis.versions = append(view.Basis.keys, key), append(view.Basis.versions, found.records[key].Version)
		}
		return found, cmp.Or(err, found.ledgerErr)
	}

	rights, err := find(caller.deviceKey, caller.customerKey)
	if err != nil {
		return View{}, err
	}
	var customer events.Customer
	record, err := r.currentRecord(rights, caller.customerKey)
	if err := cmp.Or(r.checkSession(rights, caller), err, record.Decode(&customer)); err != nil {
		return View{}, err
	}
	view.Version, view.AsOf = record.Version, record.AsOf.UTC()
	keys := slices.AppendSeq(customer.AccountIDs, maps.Keys(customer.Delegated))
	if len(keys) > maxAccountsInView {
		return View{}, errTooManyAccounts
	}
	slices.Sort(keys)
	slices.Reverse(keys)

	found, err := find(keys...)
	if err != nil {
		return View{}, err
	}
	view.Balances = make([]Balance, len(keys))
	for i, key := range keys {
		if view.Balances[i], err = r.balanceIn(found, rights, caller, key); err != nil {
			return View{}, err
		}
	}
	return view, nil
}

// Outdated reports which of some views no longer hold. It decodes nothing, and asks the ledger only for what Redis lacks.
func (r *Reader) Outdated(ctx context.Context, bases []Basis) ([]bool, error) {
	var keys []string
	for _, basis := range bases {
		keys = append(keys, basis.keys...)
	}
	seen, err := r.finder.fromProjection(ctx, keys)
	if err != nil {
		return nil, err
	}
	lacking := slices.DeleteFunc(keys, func(key string) bool {
		record, found := seen.Records[key]
		return found && r.live(record)
	})
	loaded := r.finder.orFromLedger(ctx, seen, func(readmodel.Record) bool { return false }, lacking)
	if loaded.ledgerErr != nil {
		return nil, loaded.ledgerErr
	}
	status, _ := r.clock.Estimate()
	outdated := make([]bool, len(bases))
	for i, basis := range bases {
		outdated[i] = basis.epoch != status.Epoch || !slices.EqualFunc(basis.keys, basis.versions, func(key string, version int64) bool {
			return cmp.Or(loaded.records[key].Version, seen.Records[key].Version) == version
		})
	}
	return outdated, nil
}
