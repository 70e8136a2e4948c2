// Package groupcommit is the one path by which money moves. It takes the
// commands that are waiting, locks what they need, lets each decide in turn, and
// commits them together: two round trips for a batch, and one lock for a hot
// account however many transfers touch it. Row locks and unique constraints
// keep it correct across instances; nothing is remembered between batches.
package groupcommit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/shared/batch"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

// Connections is how many the committer uses at most: two for first tries, and one for retries.
const Connections = 3

const (
	maxBatch   = 512 // commands, or fewer of a greater weight
	maxWaiting = 4096
	// crowd is how many commands may be in progress before new transfers are turned
	// away. The rest of the queue is for what finishes or stops a transfer.
	crowd    = 1280
	maxTries = 20
	// minOverlap is the least batch that is worth starting while another is being written.
	minOverlap = 48
)

// errTryAgain marks a failure that certainly committed nothing, and may pass.
var errTryAgain = errors.New("nothing was committed")

type (
	lane = batch.Queue[*task, any]
	call = batch.Call[*task, any]
	// startNext lets the next batch start, without the tasks that would wait for this one's locks.
	startNext = func(clashes func(*task) bool)
)

// Committer runs commands.
type Committer struct {
	// Observe may add a read to the end of each transaction, and returns what to call
	// if that commits. Set it before the first command.
	Observe func(*pgx.Batch) (committed func())

	pool   *pgxpool.Pool
	trail  audittrail.Trail
	log    *slog.Logger
	hotLog rate.Sometimes

	// Retries wait in a lane of their own, so that a row which someone else keeps
	// locked stops only the commands that need it. The others can lose a lock timeout.
	firstTries, retries *lane
	inProgress          atomic.Int64 // commands that are in their first try

	announceTo   *Committer // set on a committer of bulk work; see bulk.go
	lockedByBulk atomic.Pointer[book.Book]
}

// Start returns a running committer. The pool is for it alone.
func Start(pool *pgxpool.Pool, trail audittrail.Trail, log *slog.Logger) *Committer {
	c := &Committer{pool: pool, trail: trail, log: log, hotLog: rate.Sometimes{Interval: 5 * time.Second}}
	c.Observe = func(*pgx.Batch) func() { return func() {} }
	limits := batch.Limits{Waiting: maxWaiting, Size: maxBatch, Workers: 1}
	c.firstTries = batch.NewOverlappingQueue(limits, minOverlap, c.runFirstTries)
	c.retries = batch.NewQueue(limits, func(calls []*call) { c.runBatch(calls, func(func(*task) bool) {}) })
	return c
}

// Close waits for the batches in progress. Stop the callers first.
func (c *Committer) Close() {
	c.firstTries.Close()
	c.retries.Close()
}

// Crowded reports whether a new transfer or a status query should be refused, before any work is spent on it.
func (c *Committer) Crowded() bool { return c.inProgress.Load() >= crowd }

func (c *Committer) run(ctx context.Context, t *task) (any, error) {
	c.inProgress.Add(1)
	result, err := c.firstTries.Do(ctx, t)
	c.inProgress.Add(-1) // retries do not count, or one locked row could turn everyone away
	if errors.Is(err, errTryAgain) {
		result, err = c.retry(ctx, t)
	}
	switch {
	case errors.Is(err, batch.ErrFull):
		return nil, problem.ErrOverloaded
	case errors.Is(err, batch.ErrAbandoned):
		return nil, fmt.Errorf("%w: %w", problem.ErrOutcomeUnknown, err)
	case errors.Is(err, batch.ErrNotStarted), errors.Is(err, errTryAgain):
		return nil, fmt.Errorf("%w: %w", problem.ErrUnavailable, err)
	}
	return result, err
}

func (c *Committer) retry(ctx context.Context, t *task) (result any, err error) {
	pauses := backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, MaxInterval: 100 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.5,
	}
	err = errTryAgain
	for try := 1; try < maxTries && errors.Is(err, errTryAgain) && ctx.Err() == nil; try++ {
		time.Sleep(pauses.NextBackOff())
		result, err = c.retries.Do(ctx, t)
	}
	return result, err
}

// runBatch gives every call of a batch its result.
func (c *Committer) runBatch(calls []*call, decided startNext) {
	if len(calls) > 1 && weightOf(calls) > maxBatch {
		c.runHalves(calls, decided)
		return
	}
	if !c.commit(calls, decided) {
		return
	}
	// A lock was not granted in time. Halving would wait out the timeout again at
	// every level, so ask which rows are taken, and go on without them.
	free, blocked := c.separate(calls)
	fail(blocked, errRowTaken)
	if len(free) > 0 && c.commit(free, decided) {
		fail(free, errRowTaken)
	}
}

func (c *Committer) runHalves(calls []*call, decided startNext) {
	c.runBatch(calls[:len(calls)/2], decided)
	c.runBatch(calls[len(calls)/2:], decided)
}

func weightOf(calls []*call) (weight int) {
	for _, call := range calls {
		weight += call.In.weight
	}
	return weight
}

var errRowTaken = fmt.Errorf("%w: another transaction holds a row", errTryAgain)

// commit finishes the calls, unless it reports that they met a lock.
func (c *Committer) commit(calls []*call, decided startNext) (metLock bool) {
	answers, err := c.attempt(calls, decided)
	_, isBug := errors.AsType[bug](err)
	switch {
	case err == nil:
		batchSize.Observe(float64(len(calls)))
		for i, call := range calls {
			call.Finish(answers[i].result, answers[i].refusal)
		}
	case isLockFailure(err):
		lockTimeouts.Inc()
		return true
	case (isBug || postgres.Faulty(err)) && len(calls) > 1:
		// One bad command must not fail its neighbours: halve until it stands alone.
		c.log.Warn("splitting a batch that was refused", "commands", len(calls), "error", err)
		c.runHalves(calls, decided)
	default:
		fail(calls, err)
	}
	return false
}

func fail(calls []*call, err error) {
	for _, call := range calls {
		call.Finish(nil, err)
	}
}
