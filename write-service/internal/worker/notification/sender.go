package notification

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/shared/telemetry"
)

const (
	maxCalls   = 256
	roundEvery = 100 * time.Millisecond
	startEvery = 10 * time.Millisecond
	// Each start makes this many calls and an eighth of the backlog, which spreads a bundle's
	// calls over a few starts. A burst would keep the processor from customers' requests.
	callsAtOnce = 32
)

// sender makes the calls. Each round records those that have ended, and claims more. It waits
// for no call, so a slow one holds up no other. Retries start first, and bulk work last.
type sender struct {
	Notifier
	limiter, bulkLimiter *rate.Limiter
	outage               *telemetry.Outage // logs when the gateway goes down and comes back

	// The consumer and the upkeep use these too.
	handed     chan []bundle
	waiting    atomic.Int64 // first tries, not of bulk work, that are handed or held and have not started
	behind     atomic.Bool  // such bundles are due in the database, and go before any new one
	bulkDue    atomic.Bool
	struggling atomic.Bool // so many are failing that bulk work must not add to them

	retries, live, bulk []delivery // that have not started
	calls               sync.WaitGroup
	open                int // calls whose results have not been collected
	ended               chan []result

	// These are kept until they are recorded.
	held    map[[16]byte]*holding
	retried []result
	passed  []bundle // members of held bundles that will get no first try from them
}

func newSender(n Notifier) *sender {
	return &sender{
		Notifier: n, outage: telemetry.NewOutage(n.Log, "calling the push gateway"),
		// Each has room for a late start.
		limiter: rate.NewLimiter(rate.Limit(n.Rate), n.Rate/10+1), bulkLimiter: rate.NewLimiter(rate.Limit(n.BulkRate), n.BulkRate/20+1),
		handed: make(chan []bundle, 64), ended: make(chan []result, maxCalls), held: map[[16]byte]*holding{},
	}
}

// run sends until ctx ends, and then finishes the calls in progress.
func (s *sender) run(ctx context.Context) {
	outage := telemetry.NewOutage(s.Log, "working the notification queue")
	lasting := context.WithoutCancel(ctx)
	rounds := time.NewTicker(roundEvery)
	defer rounds.Stop()
	var nextStart <-chan time.Time
	for round := 0; ; {
		select {
		case bundles := <-s.handed:
			s.hold(bundles)
		case <-rounds.C:
			s.collect(ctx)
			outage.Note(ctx, errors.Join(s.record(lasting), s.claim(lasting, round%5 == 0)))
			round++
		case <-nextStart:
			nextStart = nil
		case <-ctx.Done():
			s.release()
			s.calls.Wait()
			s.collect(ctx)
			_ = s.record(lasting) // if this fails, their leases run out, and they are sent again
			return
		}
		if nextStart == nil && len(s.retries)+len(s.live)+len(s.bulk) > 0 {
			s.collect(ctx)
			s.start(lasting)
			nextStart = time.After(startEvery)
		}
	}
}

func (s *sender) start(ctx context.Context) {
	now := time.Now()
	for range min(callsAtOnce+(len(s.retries)+len(s.live))/8, maxCalls-s.open, int(s.limiter.TokensAt(now))) {
		deliveries := s.next(now)
		if len(deliveries) == 0 {
			return
		}
		s.limiter.ReserveN(now, 1)
		s.open++
		s.calls.Go(func() { s.ended <- s.call(ctx, deliveries) })
	}
}

// next takes what the next call is to have. A retry goes alone, so that it has an answer of its own.
func (s *sender) next(now time.Time) (taken []delivery) {
	take := func(lane *[]delivery, most int) {
		most = max(0, min(most, len(*lane)))
		if taken, *lane = (*lane)[:most:most], (*lane)[most:]; len(*lane) == 0 {
			*lane = nil
		}
	}
	switch {
	case len(s.retries) > 0:
		take(&s.retries, 1)
	case len(s.live) > 0:
		take(&s.live, s.Batch)
		s.waiting.Add(-int64(len(taken)))
	case s.open < maxCalls/2: // so that a slow gateway has calls left for the others
		take(&s.bulk, min(s.Batch, int(s.bulkLimiter.TokensAt(now))))
		s.bulkLimiter.ReserveN(now, len(taken))
	}
	return taken
}

func (s *sender) call(ctx context.Context, deliveries []delivery) []result {
	var got answer
	for i := range deliveries {
		if d := &deliveries[i]; d.says != nil {
			var err error
			if d.body, err = d.says.body(); err != nil {
				d.body, got = []byte{}, answer{failure: "not_sent", cause: fmt.Errorf("encode %s: %w", d.id, err)}
			}
		}
	}
	if got.failure == "" {
		got = s.Gateway.push(ctx, deliveries)
	}
	results := make([]result, len(deliveries))
	for i, d := range deliveries {
		if results[i] = (result{delivery: d, answer: got}); !got.accepted() {
			results[i].pause = s.Backoff.after(d.try, got, rand.Float64()) //nolint:gosec // jitter is no secret
		}
	}
	return results
}

// collect takes the results of the calls that have ended, and logs them in a line or two, however many failed.
func (s *sender) collect(ctx context.Context) {
	counts, examples := map[Status]int{}, map[Status]result{}
	for range len(s.ended) {
		s.open--
		results := <-s.ended
		counts[results[0].status()] += len(results)
		examples[results[0].status()] = results[0]
		for _, r := range results {
			if r.of == nil {
				s.retried = append(s.retried, r)
			} else {
				r.of.end(r)
			}
		}
	}
	for status, count := range counts {
		tries.WithLabelValues(string(status)).Add(float64(count))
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
