package balance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/read-service/internal/projection"
	"github.com/wonjang/wonjang/shared/batch"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/telemetry"
)

// LedgerConnections is all that balances may take of PostgreSQL, however cold Redis is.
const LedgerConnections = 4

const (
	redisBudget  = 300 * time.Millisecond
	ledgerBudget = time.Second

	troubledBatches = 4 // at Redis at once; a node that hangs keeps only its breaker's one trial
)

// finder gets facts from Redis or the ledger. Requests that wait together share
// one round trip, which starts after all of them arrived. So none is given
// something older than itself, and each judges the result for itself.
type finder struct {
	store *projection.Store
	clock *ledger.Clock
	pool  *pgxpool.Pool
	nodes *nodes
	aside chan struct{} // a place for each of troubledBatches

	fromRedis  *batch.Queue[[]string, projection.Snapshot]
	fromLedger *batch.Queue[fallback, map[string]ledger.Fact]
}

// fallback is a request that Redis could not satisfy.
type fallback struct {
	keys []string
	seen projection.Snapshot
}

func newFinder(store *projection.Store, clock *ledger.Clock, pool *pgxpool.Pool, log *slog.Logger) *finder {
	f := &finder{store: store, clock: clock, pool: pool, nodes: &nodes{store: store, log: log, breakers: map[string]*breaker{}}}
	f.aside = make(chan struct{}, troubledBatches)
	f.fromRedis = batch.NewQueue(batch.Limits{Waiting: 8192, Size: 256, Workers: 1}, f.readRedis)
	f.fromLedger = batch.NewQueue(batch.Limits{Waiting: 2048, Size: 128, Workers: LedgerConnections}, f.readLedger)
	return f
}

func (f *finder) close() {
	f.fromRedis.Close()
	f.fromLedger.Close()
}

// readRedis has one worker, which makes for fewer round trips than two. So a
// breaker's trial of a Redis that hangs must not keep the next batch waiting.
func (f *finder) readRedis(calls []*batch.Call[[]string, projection.Snapshot]) {
	if !f.nodes.troubled() {
		f.askRedis(calls)
		return
	}
	f.aside <- struct{}{}
	go func() {
		defer func() { <-f.aside }()
		f.askRedis(calls)
	}()
}

func (f *finder) askRedis(calls []*batch.Call[[]string, projection.Snapshot]) {
	keys := make([]string, 0, 2*len(calls))
	for _, call := range calls {
		keys = append(keys, call.In...)
	}
	layout, _ := f.clock.Estimate()
	snapshot := f.nodes.read(layout, keys) // a request whose keys it lacks goes to the ledger
	for _, call := range calls {
		call.Finish(snapshot, nil)
	}
}

func (f *finder) readLedger(calls []*batch.Call[fallback, map[string]ledger.Fact]) {
	var keys []string
	for _, call := range calls {
		keys = append(keys, call.In.keys...)
	}
	slices.Sort(keys)
	ctx, cancel := context.WithTimeout(context.Background(), ledgerBudget)
	defer cancel()
	facts, err := ledger.Load(ctx, f.pool, slices.Compact(keys))

	var repairs projection.Repairs
	for _, call := range calls {
		call.Finish(facts, err)
		for _, key := range call.In.keys {
			if fact, found := facts[key]; found {
				repairs.Add(call.In.seen, fact)
			}
		}
	}
	ctx, cancel = context.WithTimeout(context.Background(), redisBudget)
	defer cancel()
	_, _ = f.store.WriteBack(ctx, repairs) // if it fails, the next read comes here again
}

// findings is the best that could be had for a request's keys.
type findings struct {
	facts  map[string]ledger.Fact // shared with other requests; never changed
	source Source
	// ledgerErr is set if the facts were not good enough and the ledger failed too.
	ledgerErr error
}

// find returns the keys' facts from Redis if usable accepts them all, or else
// from the ledger, or else whatever Redis had.
func (f *finder) find(ctx context.Context, usable func(ledger.Fact) bool, keys ...string) (findings, error) {
	seen, err := f.peek(ctx, keys)
	if err != nil {
		return findings{}, err
	}
	return f.improve(ctx, seen, usable, keys), nil
}

// peek is the first half of find: what Redis has.
func (f *finder) peek(ctx context.Context, keys []string) (projection.Snapshot, error) {
	switch moment, known := f.clock.Estimate(); {
	case !known:
		return projection.Snapshot{}, fmt.Errorf("%w: the ledger has not been reached since start-up", problem.ErrUnavailable)
	case moment.Closed:
		return projection.Snapshot{}, problem.ErrRecovering
	}
	_, span := telemetry.Start(ctx, "read Redis", trace.SpanKindClient)
	seen, err := f.fromRedis.Do(ctx, keys)
	telemetry.End(span, err)
	if err != nil {
		return projection.Snapshot{}, unavailable(err)
	}
	return seen, nil
}

// improve is the second half.
func (f *finder) improve(ctx context.Context, seen projection.Snapshot, usable func(ledger.Fact) bool, keys []string) findings {
	if !slices.ContainsFunc(keys, func(key string) bool {
		fact, found := seen.Facts[key]
		return !found || !usable(fact)
	}) {
		return findings{facts: seen.Facts, source: FromProjection}
	}

	ctx, cancel := context.WithTimeout(ctx, ledgerBudget)
	defer cancel()
	_, span := telemetry.Start(ctx, "read the ledger", trace.SpanKindClient)
	facts, err := f.fromLedger.Do(ctx, fallback{keys: keys, seen: seen})
	telemetry.End(span, err)
	if err != nil {
		return findings{facts: seen.Facts, source: FromProjection, ledgerErr: unavailable(err)}
	}
	return findings{facts: facts, source: FromLedger}
}

func unavailable(cause error) error {
	if errors.Is(cause, batch.ErrFull) {
		return problem.ErrOverloaded
	}
	return fmt.Errorf("%w: %w", problem.ErrUnavailable, cause)
}
