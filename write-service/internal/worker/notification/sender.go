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

// senderRun is the state of one call of Run.
type senderRun struct {
	Sender
	limiter *rate.Limiter
	outage  *telemetry.Outage // logs when the gateway goes down and comes back

	calls   sync.WaitGroup
	claimed int // deliveries whose result is not recorded yet, at most maxCalls
	ended   chan result
	results []result // taken from ended, and kept until they are recorded
}

// Run sends until ctx ends, and then finishes the calls in progress.
func (s Sender) Run(ctx context.Context) error {
	var maintaining sync.WaitGroup
	defer maintaining.Wait()
	maintaining.Go(func() { s.maintainQueue(ctx) })

	work := &senderRun{
		Sender: s, ended: make(chan result, maxCalls), outage: telemetry.NewOutage(s.Log, "calling the push gateway"),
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
			_ = work.record(ctx) // if this fails, their leases run out, and they are sent again
			return nil
		}
	}
}

func (s *senderRun) start(ctx context.Context) error {
	limit := min(maxCalls-s.claimed, int(s.limiter.Tokens()))
	if limit <= 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	claiming, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	deliveries, err := queue{s.Pool}.claim(claiming, limit, s.Gateway.timeout+queryTimeout) // the call, and recording it
	if err != nil {
		return fmt.Errorf("claim: %w", err)
	}
	s.limiter.ReserveN(time.Now(), len(deliveries))
	s.claimed += len(deliveries)
	for _, d := range deliveries {
		s.calls.Go(func() {
			answer := s.Gateway.push(ctx, d.id, d.body)
			s.ended <- result{d, answer, s.Backoff.after(d.try, answer, rand.Float64())} //nolint:gosec // jitter is no secret
		})
	}
	return nil
}

func (s *senderRun) record(ctx context.Context) error {
	for range len(s.ended) {
		s.results = append(s.results, <-s.ended)
	}
	if len(s.results) == 0 {
		return nil
	}
	recording, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	if err := (queue{s.Pool}).recordResults(recording, s.results); err != nil {
		return fmt.Errorf("record the calls: %w", err)
	}
	s.report(ctx)
	s.claimed -= len(s.results)
	s.results = nil
	return nil
}

// report logs a round in a line or two, however many of its calls failed.
func (s *senderRun) report(ctx context.Context) {
	counts, examples := map[Status]int{}, map[Status]result{}
	for _, r := range s.results {
		counts[r.status()]++
		examples[r.status()] = r
		tries.WithLabelValues(string(r.status())).Inc()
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

func (s Sender) maintainQueue(ctx context.Context) {
	outage := telemetry.NewOutage(s.Log, "looking for notifications that are due too late")
	for ; ctx.Err() == nil; wait.For(ctx, countEvery) {
		outage.Note(ctx, queue{s.Pool}.rescheduleStranded(ctx, s.Backoff.longest()))
		if pending, dead, err := (queue{s.Pool}).count(ctx); err == nil {
			undelivered.WithLabelValues(string(Pending)).Set(float64(pending))
			undelivered.WithLabelValues(string(Dead)).Set(float64(dead))
		}
	}
}
