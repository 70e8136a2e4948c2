// Package balance answers "how much is in this account, and may you see it?".
// A balance may be old if it says so. Permission to see it may not.
package balance

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/access"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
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

// Delegated reports whether the caller sees the account as a delegate.
func (b Balance) Delegated() bool { return b.Access != access.Owner }

// Reader reads balances.
type Reader struct {
	finder *finder
	clock  *ledger.Clock
	bound  readmodel.Bound
}

// NewReader returns a reader for which anything older than bound is stale. The
// pool is for it alone.
func NewReader(store *projection.Store, ledgerClock *ledger.Clock, pool *pgxpool.Pool, bound time.Duration, log *slog.Logger) *Reader {
	return &Reader{finder: newFinder(store, ledgerClock, pool, log), clock: ledgerClock, bound: readmodel.Bound(bound)}
}

// Close waits for the look-ups in progress. Stop the callers first.
func (r *Reader) Close() { r.finder.close() }

// BankCode returns the code of the bank that holds the accounts.
func (r *Reader) BankCode() string {
	status, _ := r.clock.Estimate()
	return status.BankCode
}

func (r *Reader) age(record readmodel.Record) time.Duration {
	status, _ := r.clock.Estimate()
	return status.Now.Sub(record.AsOf)
}

func (r *Reader) fresh(record readmodel.Record) bool { return r.bound.Fresh(r.age(record)) }
func (r *Reader) stale(record readmodel.Record) bool { return r.bound.Stale(r.age(record)) }

// Balance returns a balance that the caller may see, at minVersion or later.
func (r *Reader) Balance(ctx context.Context, session token.Session, account id.Account, minVersion int64) (Balance, error) {
	caller := requesterOf(session)
	key := account.String()
	keys := []string{caller.deviceKey, key}
	seen, err := r.finder.fromProjection(ctx, keys)
	// Searching the text is a cheap guess at which records are needed. balanceIn decides on access.
	_, owner, _ := strings.Cut(seen.Records[key].State, `"owner_id":"`)
	own := strings.HasPrefix(owner, caller.customerKey)
	if !own {
		keys = append(keys, caller.customerKey) // which lists what is delegated to them
		if len(seen.Records) > 0 {
			seen, err = r.finder.fromProjection(ctx, keys)
		}
	}
	if err != nil {
		return Balance{}, err
	}
	// A stranger's account goes to the ledger as a missing one does, so that timing does not tell the two apart.
	permitted := own || strings.Contains(seen.Records[caller.customerKey].State, key)
	found := r.finder.orFromLedger(ctx, seen, func(record readmodel.Record) bool {
		return permitted && r.fresh(record) && (record.Key != key || record.Version >= minVersion)
	}, keys)
	if err := r.checkSession(found, caller); err != nil {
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
func (r *Reader) Accounts(ctx context.Context, session token.Session, before string, limit int) (balances []Balance, more bool, err error) {
	caller := requesterOf(session)
	rights, err := r.finder.find(ctx, r.fresh, caller.deviceKey, caller.customerKey)
	if err != nil {
		return nil, false, err
	}
	var customer events.Customer
	record, err := r.currentRecord(rights, caller.customerKey)
	if err := cmp.Or(r.checkSession(rights, caller), err, record.Decode(&customer)); err != nil {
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
func (r *Reader) balanceIn(found, rights lookup, caller requester, key string) (b Balance, err error) {
	record, exists := found.records[key]
	if !exists {
		return Balance{}, cmp.Or(found.ledgerErr, error(problem.Missing("account")))
	}
	b = Balance{AccountID: key, Version: record.Version, AsOf: record.AsOf.UTC(), Source: found.source, Stale: r.stale(record)}
	if b.Account, err = record.Account(); err != nil {
		return Balance{}, err
	}
	if b.Access, err = r.accessTo(rights, caller, b); err != nil {
		return Balance{}, err
	}
	if b.Stale {
		servedStale.Inc()
	} else {
		servedFrom[b.Source].Inc()
	}
	return b, nil
}
