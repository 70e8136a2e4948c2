package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	sweepPause     = 250 * time.Millisecond
	recordsAtOnce  = 500 // so that a balance which shares the round trip is hardly delayed
	heartbeatEvery = 15 * time.Second
	// patience is how long a stream stays open while it cannot be compared. It shows nothing meanwhile.
	patience = 5 * time.Second
)

var sweepSeconds = promauto.NewHistogram(prometheus.HistogramOpts{
	Name: "wonjang_stream_sweep_seconds", Help: "Time to compare every open stream with its accounts.",
	Buckets: prometheus.ExponentialBuckets(0.004, 2, 10),
})

// Run keeps the streams up to date until ctx ends, and then ends them.
func (h *Hub) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(h.log, "comparing streams with their accounts")
	var tending sync.WaitGroup
	for wait.For(ctx, sweepPause) {
		if streams := h.all(); len(streams) > 0 {
			started := time.Now()
			outage.Note(ctx, h.sweep(ctx, streams, &tending))
			sweepSeconds.Observe(time.Since(started).Seconds())
		}
	}
	h.stop()
	tending.Wait()
	return nil
}

// sweep compares the streams, some at a time. After a failure it asks no more, since each try could take a second.
func (h *Hub) sweep(ctx context.Context, streams []*stream, tending *sync.WaitGroup) (err error) {
	for len(streams) > 0 {
		var some []*stream
		var bases []balance.Basis
		for records := 0; len(streams) > 0 && records < recordsAtOnce; streams = streams[1:] {
			if shown := streams[0].shown.Load(); shown != nil {
				some, bases, records = append(some, streams[0]), append(bases, *shown), records+shown.Len()
			}
		}
		var outdated []bool
		if err == nil {
			outdated, err = h.balances.Outdated(ctx, bases)
		}
		for i, s := range some {
			h.tend(ctx, s, err == nil, err == nil && outdated[i], tending)
		}
	}
	return err
}

// tend starts whatever a stream needs. A stream that is busy is left for the next sweep, so a slow client delays only itself.
func (h *Hub) tend(ctx context.Context, s *stream, compared, outdated bool, tending *sync.WaitGroup) {
	if !s.busy.TryLock() {
		return
	}
	if compared && !outdated {
		s.confirmedAt = time.Now()
	}
	expired := !clock.Now().Before(s.caller.ExpiresAt)
	if !outdated && !expired && time.Since(s.confirmedAt) < patience && time.Since(s.sentAt) < heartbeatEvery {
		s.busy.Unlock()
		return
	}
	tending.Go(func() {
		defer s.busy.Unlock()
		err := s.recheck()
		if err == nil && outdated {
			err = h.refresh(ctx, s)
		}
		switch why, isProblem := errors.AsType[*problem.Error](err); {
		case isProblem && why.Kind != problem.Unavailable:
			s.end(why)
		case err != nil && !isProblem:
			h.log.ErrorContext(ctx, "a stream failed", "error", err)
			s.end(problem.ErrUnavailable)
		case time.Since(s.confirmedAt) >= patience:
			s.end(problem.ErrUnavailable)
		case time.Since(s.sentAt) >= heartbeatEvery:
			s.send(nil)
		}
	})
}

func (h *Hub) refresh(ctx context.Context, s *stream) error {
	view, err := h.balances.View(ctx, s.caller, *s.shown.Load(), time.Time{})
	if err == nil {
		s.confirmedAt = time.Now()
		s.show(view)
	}
	return err
}
