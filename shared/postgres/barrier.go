package postgres

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/batch"
	"github.com/wonjang/wonjang/shared/problem"
)

const (
	barrierBudget = 3 * time.Second
	maxWaiting    = 16384
)

// Barrier runs Confirm for many callers at once. Those who wait together share one round trip,
// which starts after all of them arrived.
type Barrier struct {
	queue *batch.Queue[struct{}, struct{}]
}

// NewBarrier returns a running barrier. The pool is for it alone, and needs one connection.
func NewBarrier(pool *pgxpool.Pool) *Barrier {
	limits := batch.Limits{Waiting: maxWaiting, Size: maxWaiting, Workers: 1}
	return &Barrier{batch.NewQueue(limits, func(calls []*batch.Call[struct{}, struct{}]) {
		ctx, cancel := context.WithTimeout(context.Background(), barrierBudget)
		defer cancel()
		err := Confirm(ctx, pool)
		if Unanswered(err) && ctx.Err() == nil {
			err = Confirm(ctx, pool) // the connection may have been one from before a restart
		}
		for _, call := range calls {
			call.Finish(struct{}{}, err)
		}
	})}
}

// Close waits for the round trip in progress. Stop the callers first.
func (b *Barrier) Close() { b.queue.Close() }

// Wait returns once a synchronous standby has all that could be read before the call.
// It gives up after twice barrierBudget at most, with the problem that the bank is unavailable.
func (b *Barrier) Wait(ctx context.Context) error {
	_, err := b.queue.Do(ctx, struct{}{})
	if err != nil && problem.CodeOf(err) == "" {
		return fmt.Errorf("%w: wait for the synchronous standby: %w", problem.ErrUnavailable, err)
	}
	return err
}

type useKey struct{}

// TrackUse returns a context, and a flag that is set when any pool lends a connection under it.
func TrackUse(ctx context.Context) (context.Context, *atomic.Bool) {
	used := new(atomic.Bool)
	return context.WithValue(ctx, useKey{}, used), used
}

// Untracked returns a context that TrackUse ignores, for a read whose result no caller is told, or that is confirmed otherwise.
func Untracked(ctx context.Context) context.Context { return context.WithValue(ctx, useKey{}, nil) }

func noteUse(ctx context.Context) {
	if used, tracked := ctx.Value(useKey{}).(*atomic.Bool); tracked {
		used.Store(true)
	}
}
