package notification

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	maxCalls   = 256
	roundEvery = 100 * time.Millisecond
	countEvery = 2 * time.Second

	// MaxRate is the most calls a second that one sender's rounds have room for.
	MaxRate = 2000
)

// Sender drains the queue. Any number may run at once.
//
// Each round records the calls that have ended, in one statement, and claims more
// in another. It waits for no call, so a slow one holds up no other.
type Sender struct {
	Pool    *pgxpool.Pool
	Gateway *Gateway
	Rate    int // calls a second
	Backoff Backoff
	Log     *slog.Logger
}

// shift is the state of one Run.
type shift struct {
	Sender
	limiter *rate.Limiter
	outage  *telemetry.Outage // of the gateway

	calls   sync.WaitGroup
	claimed int // letters whose ending is not recorded yet, at most maxCalls
	ended   chan ending
	endings []ending // taken from ended, and kept until they are recorded
}

// Run sends until ctx ends, and then finishes the calls in progress.
func (s Sender) Run(ctx context.Context) error {
	var counting sync.WaitGroup
	defer counting.Wait()
	counting.Go(func() { s.lookAfterQueue(ctx) })

	work := &shift{
		Sender: s, ended: make(chan ending, maxCalls), outage: telemetry.NewOutage(s.Log, "calling the push gateway"),
		limiter: rate.NewLimiter(rate.Limit(s.Rate), s.Rate/5+1), // two rounds' worth, so that a late round loses nothing
	}
	outage := telemetry.NewOutage(s.Log, "working the notification queue")
	rounds := time.NewTicker(roundEvery)
	defer rounds.Stop()
	for {
		select {
		case <-rounds.C:
			outage.Note(ctx, errors.Join(work.record(ctx), work.start(ctx)))
		case <-ctx.Done():
			work.calls.Wait()
			_ = work.record(ctx) // or else their leases run out, and they are sent again
			return nil
		}
	}
}

func (s *shift) start(ctx context.Context) error {
	most := min(maxCalls-s.claimed, int(s.limiter.Tokens()))
	if most <= 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	claiming, cancel := context.WithTimeout(ctx, queryBudget)
	defer cancel()
	letters, err := queue{s.Pool}.claim(claiming, most, s.Gateway.timeout+queryBudget) // the call, and recording it
	if err != nil {
		return fmt.Errorf("claim: %w", err)
	}
	s.limiter.ReserveN(time.Now(), len(letters))
	s.claimed += len(letters)
	for _, l := range letters {
		s.calls.Go(func() {
			answer := s.Gateway.push(ctx, l.id, l.body)
			s.ended <- ending{l, answer, s.Backoff.after(l.try, answer, rand.Float64())} //nolint:gosec // jitter is no secret
		})
	}
	return nil
}

func (s *shift) record(ctx context.Context) error {
	for range len(s.ended) {
		s.endings = append(s.endings, <-s.ended)
	}
	if len(s.endings) == 0 {
		return nil
	}
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryBudget)
	defer cancel()
	if err := (queue{s.Pool}).settle(settling, s.endings); err != nil {
		return fmt.Errorf("record the calls: %w", err)
	}
	s.report(ctx)
	s.claimed -= len(s.endings)
	s.endings = nil
	return nil
}

// report logs a round in a line or two, however many of its calls failed.
func (s *shift) report(ctx context.Context) {
	counts, examples := map[Status]int{}, map[Status]ending{}
	for _, e := range s.endings {
		counts[e.status()]++
		examples[e.status()] = e
		tries.WithLabelValues(string(e.status())).Inc()
	}
	if counts[Delivered] > 0 {
		s.outage.Note(ctx, nil)
	} else if failed, found := examples[Pending]; found {
		s.outage.Note(ctx, errors.Join(errors.New(failed.answer.String()), failed.answer.cause))
	}
	if dead, found := examples[Dead]; found {
		s.Log.WarnContext(ctx, "notifications became dead letters", "count", counts[Dead], "example", dead.id.String(), "error", dead.answer.String())
	}
}

func (s Sender) lookAfterQueue(ctx context.Context) {
	outage := telemetry.NewOutage(s.Log, "looking for notifications that are due too late")
	for ; ctx.Err() == nil; wait.For(ctx, countEvery) {
		outage.Note(ctx, queue{s.Pool}.bringBack(ctx, s.Backoff.longest()))
		if pending, dead, err := (queue{s.Pool}).count(ctx); err == nil {
			undelivered.WithLabelValues(string(Pending)).Set(float64(pending))
			undelivered.WithLabelValues(string(Dead)).Set(float64(dead))
		}
	}
}
