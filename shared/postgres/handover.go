package postgres

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	// handoverLasts is longer than a planned switchover takes. Once an outage outlasts it, requests are refused at once.
	handoverLasts = 15 * time.Second
	// settlesIn is how long a process's loops take to find the new primary, after the first of them has.
	settlesIn = 2 * time.Second
	// roomToTry is what a request must have left of its time, to be tried again.
	roomToTry = time.Second
	maxHeld   = 8192

	sampleEvery = 200 * time.Millisecond
	// Only a server with a name can be replaced without closing the bank, so any other is seldom asked.
	sampleUnnamedEvery = 5 * time.Second
	sampleServer       = `SELECT server_run(), recovered, coalesce(current_setting('wonjang.server_name', true), '') <> '' FROM mode_in_force`
)

var heldRequests = promauto.NewGauge(prometheus.GaugeOpts{
	Name: "wonjang_requests_held", Help: "Requests that wait for another PostgreSQL server to take over.",
})

// Handover lets requests wait while one primary hands over to another, instead of being refused.
type Handover struct {
	pool *pgxpool.Pool
	last atomic.Pointer[sample]
	held atomic.Int64
}

// sample is what is known of the primary, after one more look at it.
type sample struct {
	server      string
	named       bool
	askedAt     time.Time
	servedAt    time.Time     // when it last answered, and was not waiting to be proven
	disturbedAt time.Time     // when it last failed to, or was another server
	outdated    chan struct{} // closed when there is a later sample
}

func (s *sample) serves() bool { return s.servedAt.Equal(s.askedAt) }

func (s *sample) worthWaiting() bool { return s.named && time.Since(s.servedAt) < handoverLasts }

// NewHandover returns a handover that holds nothing until it runs.
func NewHandover(pool *pgxpool.Pool) *Handover {
	h := &Handover{pool: pool}
	h.last.Store(&sample{outdated: make(chan struct{})})
	return h
}

// Run watches the primary until ctx ends.
func (h *Handover) Run(ctx context.Context) error {
	for {
		last := h.last.Load()
		next := h.look(ctx, *last)
		h.last.Store(next)
		close(last.outdated)
		pause := sampleEvery
		if next.serves() && !next.named {
			pause = sampleUnnamedEvery
		}
		if !wait.For(ctx, pause) {
			return nil
		}
	}
}

func (h *Handover) look(ctx context.Context, s sample) *sample {
	ctx, cancel := context.WithTimeout(ctx, lookBudget)
	defer cancel()
	s.askedAt, s.outdated = time.Now(), make(chan struct{})
	server, unproven := s.server, false
	err := h.pool.QueryRow(ctx, sampleServer).Scan(&s.server, &unproven, &s.named)
	if err == nil && !unproven {
		s.servedAt = s.askedAt
	}
	if !s.serves() || server != "" && server != s.server {
		s.disturbedAt = time.Now()
	}
	return &s
}

// InProgress reports whether the primary was disturbed just now, and requests are still worth holding.
func (h *Handover) InProgress() bool {
	s := h.last.Load()
	return s.worthWaiting() && (!s.serves() || time.Since(s.disturbedAt) < settlesIn)
}

// Wait is for a request that began at some time, and has just found the bank unavailable. It
// reports whether a handover explains that, and has ended in time for the request to be tried again.
func (h *Handover) Wait(ctx context.Context, began time.Time) (tryAgain bool) {
	defer h.held.Add(-1)
	if h.held.Add(1) > maxHeld {
		return false
	}
	heldRequests.Inc()
	defer heldRequests.Dec()
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-roomToTry))
		defer cancel()
	}
	for s, failedAt := h.last.Load(), time.Now(); s.worthWaiting(); s = h.last.Load() {
		if s.serves() && s.askedAt.After(failedAt) {
			return s.disturbedAt.After(began.Add(-settlesIn))
		}
		select {
		case <-s.outdated:
		case <-ctx.Done():
			return false
		}
	}
	return false
}
