// Package balance answers "how much is in this account, and may you see it?".
// A balance may be old if it says so. Permission to see it may not.
package balance

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/read-service/internal/projection"
	"github.com/wonjang/wonjang/shared/clock"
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

	served = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_balances_served_total", Help: "Balances served, from the projection, from the ledger, or stale.",
	}, []string{"source"})
	servedStale = served.WithLabelValues("stale") // which starts at zero, so that its first rise shows
	servedFrom  = map[Source]prometheus.Counter{
		FromProjection: served.WithLabelValues(string(FromProjection)), FromLedger: served.WithLabelValues(string(FromLedger)),
	}
)

// Balance is an account's state at a known time.
type Balance struct {
	events.Account
	AccountID string
	Access    string // the caller's: "owner", or a delegate's "view" or "send"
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
func NewReader(store *projection.Store, ledgerClock *ledger.Clock, pool *pgxpool.Pool, bound time.Duration, log *slog.Logger) *Reader {
	return &Reader{finder: newFinder(store, ledgerClock, pool, log), clock: ledgerClock, bound: bound}
}

// Close waits for the look-ups in progress. Stop the callers first.
func (r *Reader) Close() { r.finder.close() }

func (r *Reader) age(fact ledger.Fact) time.Duration {
	moment, _ := r.clock.Estimate()
	return moment.Now.Sub(fact.AsOf)
}

// fresh leaves a tenth of the bound for the reply to reach the customer. A time in the
// future says nothing of a fact's age; the same tenth allows for a standby's clock.
func (r *Reader) fresh(fact ledger.Fact) bool {
	age := r.age(fact)
	return -r.bound/10 <= age && age <= r.bound-r.bound/10
}

func (r *Reader) stale(fact ledger.Fact) bool {
	age := r.age(fact)
	return age > r.bound || age < -clock.Tolerance
}

// Balance returns a balance that the caller may see, at minVersion or later.
func (r *Reader) Balance(ctx context.Context, caller token.Session, account id.Account, minVersion int64) (Balance, error) {
	key, customerKey := account.String(), caller.Customer.String()
	keys := []string{caller.Device.String(), key}
	seen, err := r.finder.peek(ctx, keys)
	// Searching the bytes only chooses the way: balanceIn judges access.
	own := bytes.Contains(seen.Facts[key].State, []byte(customerKey))
	if !own {
		keys = append(keys, customerKey) // which lists what is delegated to them
		if len(seen.Facts) > 0 {
			seen, err = r.finder.peek(ctx, keys)
		}
	}
	if err != nil {
		return Balance{}, err
	}
	// A stranger's account goes to the ledger as a missing one does, so that the two look alike.
	permitted := own || bytes.Contains(seen.Facts[customerKey].State, []byte(key))
	found := r.finder.improve(ctx, seen, func(fact ledger.Fact) bool {
		return permitted && r.fresh(fact) && (fact.Key != key || fact.Version >= minVersion)
	}, keys)
	if err := r.admit(found, caller); err != nil {
		return Balance{}, err
	}
	balance, err := r.balanceIn(found, found, caller, key)
	if err == nil && balance.Version < minVersion {
		return Balance{}, errVersionUnmet
	}
	return balance, err
}

// Accounts returns the balances that the caller may see, newest account first,
// and older than the id before if that is set. more says whether there are others.
func (r *Reader) Accounts(ctx context.Context, caller token.Session, before string, limit int) (balances []Balance, more bool, err error) {
	rights, err := r.finder.find(ctx, r.fresh, caller.Device.String(), caller.Customer.String())
	if err != nil {
		return nil, false, err
	}
	var customer events.Customer
	if err := cmp.Or(r.admit(rights, caller), r.confirm(rights, caller.Customer.String(), &customer)); err != nil {
		return nil, false, err
	}
	keys := slices.AppendSeq(customer.AccountIDs, maps.Keys(customer.Delegated))
	keys = slices.DeleteFunc(keys, func(key string) bool { return before != "" && key >= before })
	slices.Sort(keys) // ids are in time order
	slices.Reverse(keys)
	keys, more = keys[:min(limit, len(keys))], len(keys) > limit

	found, err := r.finder.find(ctx, r.fresh, keys...)
	if err != nil {
		return nil, false, err
	}
	balances = make([]Balance, len(keys))
	for i, key := range keys {
		if balances[i], err = r.balanceIn(found, rights, caller, key); err != nil {
			return nil, false, err
		}
	}
	return balances, more, nil
}

// balanceIn returns an account's balance from found, if rights shows that the caller may see it.
func (r *Reader) balanceIn(found, rights findings, caller token.Session, key string) (b Balance, err error) {
	fact, exists := found.facts[key]
	if !exists {
		return Balance{}, cmp.Or(found.ledgerErr, error(problem.Missing("account")))
	}
	b = Balance{AccountID: key, Version: fact.Version, AsOf: fact.AsOf.UTC(), Source: found.source, Stale: r.stale(fact)}
	if err := decode(fact, &b.Account); err != nil {
		return Balance{}, err
	}
	if b.Access, err = r.access(rights, caller, b); err != nil {
		return Balance{}, err
	}
	if b.Stale {
		servedStale.Inc()
	} else {
		servedFrom[b.Source].Inc()
	}
	return b, nil
}

func decode(fact ledger.Fact, state any) error {
	if json.Unmarshal(fact.State, state) != nil { // its message could quote an account number
		return fmt.Errorf("the record of %s is damaged; `read-service rebuild` repairs it", fact.Key)
	}
	return nil
}
