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

	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/batch"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/telemetry"
)

// LedgerConnections is all that balances may take of PostgreSQL, however cold Redis is.
const LedgerConnections = 4

const (
	redisTimeout  = 300 * time.Millisecond
	ledgerTimeout = time.Second

	concurrentBatches = 4 // that may be at Redis while a node is failing; its breaker lets only one of them wait for it
)

// finder gets records from Redis or the ledger. Requests that wait together share
// one round trip, which starts after all of them have arrived. So no request gets
// data that was read before it began, and each decides for itself whether that is fresh enough.
type finder struct {
	store *projection.Store
	clock *ledger.Clock
	pool  *pgxpool.Pool
	nodes *nodes
	slots chan struct{} // limits the batches in flight to concurrentBatches

	redisQueue  *batch.Queue[[]string, projection.Snapshot]
	ledgerQueue *batch.Queue[fallback, map[string]readmodel.Record]
}

// fallback is a request that Redis could not satisfy.
type fallback struct {
	keys []string
	seen projection.Snapshot
}

func newFinder(store *projection.Store, clock *ledger.Clock, pool *pgxpool.Pool, log *slog.Logger) *finder {
	f := &finder{store: store, clock: clock, pool: pool, nodes: &nodes{store: store, log: log, breakers: map[string]*breaker{}}}
	f.slots = make(chan struct{}, concurrentBatches)
	f.redisQueue = batch.NewQueue(batch.Limits{Waiting: 8192, Size: 256, Workers: 1}, f.readRedis)
	f.ledgerQueue = batch.NewQueue(batch.Limits{Waiting: 2048, Size: 128, Workers: LedgerConnections}, f.readLedger)
	return f
}

func (f *finder) close() {
	f.redisQueue.Close()
	f.ledgerQueue.Close()
}

// readRedis is called by a single worker, which makes for larger batches and fewer round trips.
// While a node is failing it reads in the background, so that a node which hangs does not hold up the next batch.
func (f *finder) readRedis(calls []*batch.Call[[]string, projection.Snapshot]) {
	if !f.nodes.failedRecently() {
		f.askRedis(calls)
		return
	}
	f.slots <- struct{}{}
	go func() {
		defer func() { <-f.slots }()
		f.askRedis(calls)
	}()
}

func (f *finder) askRedis(calls []*batch.Call[[]string, projection.Snapshot]) {
	keys := make([]string, 0, 2*len(calls))
	for _, call := range calls {
		keys = append(keys, call.In...)
	}
	status, _ := f.clock.Estimate()
	snapshot := f.nodes.read(status, keys) // a request whose keys it lacks goes to the ledger
	for _, call := range calls {
		call.Finish(snapshot, nil)
	}
}

func (f *finder) readLedger(calls []*batch.Call[fallback, map[string]readmodel.Record]) {
	var keys []string
	for _, call := range calls {
		keys = append(keys, call.In.keys...)
	}
	slices.Sort(keys)
	ctx, cancel := context.WithTimeout(context.Background(), ledgerTimeout)
	defer cancel()
	records, err := ledger.Load(ctx, f.pool, slices.Compact(keys))

	var repairs projection.Repairs
	for _, call := range calls {
		call.Finish(records, err)
		for _, key := range call.In.keys {
			if record, found := records[key]; found {
				repairs.Add(call.In.seen, record)
			}
		}
	}
	ctx, cancel = context.WithTimeout(context.Background(), redisTimeout)
	defer cancel()
	_, _ = f.store.WriteBack(ctx, repairs) // if it fails, the next read comes here again
}

// lookup holds the best records that could be found for a request's keys.
type lookup struct {
	records map[string]readmodel.Record // shared with other requests; never changed
	source  Source
	// ledgerErr is set if the records were not good enough and the ledger failed too.
	ledgerErr error
}

// find returns the keys' records from Redis if usable accepts them all, or else
// from the ledger, or else whatever Redis had.
func (f *finder) find(ctx context.Context, usable func(readmodel.Record) bool, keys ...string) (lookup, error) {
	seen, err := f.fromProjection(ctx, keys)
	if err != nil {
		return lookup{}, err
	}
	return f.orFromLedger(ctx, seen, usable, keys), nil
}

// fromProjection returns what Redis has for the keys.
func (f *finder) fromProjection(ctx context.Context, keys []string) (projection.Snapshot, error) {
	switch status, known := f.clock.Estimate(); {
	case !known:
		return projection.Snapshot{}, fmt.Errorf("%w: the ledger has not been reached since start-up", problem.ErrUnavailable)
	case status.Closed:
		return projection.Snapshot{}, problem.ErrRecovering
	}
	_, span := telemetry.Start(ctx, "read Redis", trace.SpanKindClient)
	// Each batch ends within redisTimeout. Requests share their context, so watching it too would make them all take one lock.
	seen, err := f.redisQueue.Do(context.Background(), keys)
	telemetry.End(span, err)
	if err != nil {
		return projection.Snapshot{}, unavailable(err)
	}
	return seen, nil
}

// orFromLedger returns what was seen in Redis if all of it is usable, and otherwise asks the ledger.
func (f *finder) orFromLedger(ctx context.Context, seen projection.Snapshot, usable func(readmodel.Record) bool, keys []string) lookup {
	if !slices.ContainsFunc(keys, func(key string) bool {
		record, found := seen.Records[key]
		return !found || !usable(record)
	}) {
		return lookup{records: seen.Records, source: FromProjection}
	}

	ctx, cancel := context.WithTimeout(ctx, ledgerTimeout)
	defer cancel()
	_, span := telemetry.Start(ctx, "read the ledger", trace.SpanKindClient)
	records, err := f.ledgerQueue.Do(ctx, fallback{keys: keys, seen: seen})
	telemetry.End(span, err)
	if err != nil {
		return lookup{records: seen.Records, source: FromProjection, ledgerErr: unavailable(err)}
	}
	return lookup{records: records, source: FromLedger}
}

func unavailable(cause error) error {
	if errors.Is(cause, batch.ErrFull) {
		return problem.ErrOverloaded
	}
	return fmt.Errorf("%w: %w", problem.ErrUnavailable, cause)
}
