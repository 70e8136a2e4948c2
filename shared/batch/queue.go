// Package batch lets concurrent callers share one round trip. A worker takes
// whatever calls are waiting, so an idle system adds no latency and a busy one
// makes larger batches by itself.
package batch

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// Why a call has no result.
var (
	ErrFull       = errors.New("the queue is full")
	ErrNotStarted = errors.New("time ran out before the call started; it never will")
	ErrAbandoned  = errors.New("time ran out while the call was running; it may still finish")
)

// Limits bounds a queue.
type Limits struct {
	Waiting int // calls that may wait; one more is refused with ErrFull
	Size    int // calls in one batch
	Workers int // batches that may run at once
}

// Call is one caller's part in a batch.
type Call[In, Out any] struct {
	In In

	claimed atomic.Bool // by a worker to run it, or by the caller to withdraw it
	done    chan struct{}
	out     Out
	err     error

	passedOver int // how many batches have gone ahead of it
}

// Finish hands the caller its result. It must be called once for each call.
func (c *Call[In, Out]) Finish(out Out, err error) {
	c.out, c.err = out, err
	close(c.done)
}

// Queue gathers calls into batches.
type Queue[In, Out any] struct {
	waiting chan *Call[In, Out]
	stop    chan struct{}
	workers sync.WaitGroup
}

// NewQueue starts workers that pass each batch to run.
func NewQueue[In, Out any](limits Limits, run func([]*Call[In, Out])) *Queue[In, Out] {
	q := &Queue[In, Out]{waiting: make(chan *Call[In, Out], limits.Waiting), stop: make(chan struct{})}
	for range limits.Workers {
		q.workers.Go(func() {
			for {
				select {
				case <-q.stop:
					return
				case first := <-q.waiting:
					// Go runs a goroutine that was just woken ahead of the others, among
					// which are callers who would have joined this batch.
					runtime.Gosched()
					if calls := q.gather(first, limits.Size); len(calls) > 0 {
						run(calls)
					}
				}
			}
		})
	}
	return q
}

func (q *Queue[In, Out]) gather(next *Call[In, Out], size int) []*Call[In, Out] {
	calls := make([]*Call[In, Out], 0, min(size, len(q.waiting)+1))
	for {
		if next.claimed.CompareAndSwap(false, true) {
			calls = append(calls, next)
		}
		if len(calls) == size {
			return calls
		}
		select {
		case next = <-q.waiting:
		default:
			return calls
		}
	}
}

// Do joins the next batch and waits for the result, or for ctx to end.
func (q *Queue[In, Out]) Do(ctx context.Context, in In) (Out, error) {
	var none Out
	call := &Call[In, Out]{In: in, done: make(chan struct{})}
	select {
	case q.waiting <- call:
	default:
		return none, ErrFull
	}
	select {
	case <-call.done:
		return call.out, call.err
	case <-ctx.Done():
		if call.claimed.CompareAndSwap(false, true) {
			return none, ErrNotStarted
		}
		return none, ErrAbandoned
	}
}

// Waiting returns how many calls have yet to start.
func (q *Queue[In, Out]) Waiting() int { return len(q.waiting) }

// Close waits for the running batches. Stop the callers first: a call that is
// still waiting ends only with its context.
func (q *Queue[In, Out]) Close() {
	close(q.stop)
	q.workers.Wait()
}
