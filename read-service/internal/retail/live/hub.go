// Package live tells open streams when their customers' balances change.
//
// A stream carries states and not differences, so one that resumes needs no log of what it missed. The hub
// compares versions for all its streams four times a second, through the balance reader. So it needs
// no projector in its own process, and it goes on from the ledger when Redis or Kafka is down.
package live

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

var (
	errShuttingDown = problem.New(problem.Unavailable, "shutting_down", "This server is stopping. Connect again.")

	streamsOpen = promauto.NewGauge(prometheus.GaugeOpts{Name: "wonjang_streams_open", Help: "Streams of live balances that are open."})
)

// Limits bounds the streams of one process.
type Limits struct{ Total, PerCustomer int }

// Hub holds the open streams.
type Hub struct {
	balances *balance.Reader
	limits   Limits
	log      *slog.Logger

	mu         sync.Mutex
	streams    map[*stream]struct{}
	byCustomer map[id.Customer]int
	stopped    bool
}

// NewHub returns a hub, whose streams are kept up to date while it runs.
func NewHub(balances *balance.Reader, limits Limits, log *slog.Logger) *Hub {
	return &Hub{balances: balances, limits: limits, log: log, streams: map[*stream]struct{}{}, byCustomer: map[id.Customer]int{}}
}

// Request asks for a stream.
type Request struct {
	Caller  token.Session
	Resume  *Position    // that an earlier stream reached
	Recheck func() error // says why the caller's token is no longer good
}

// Open starts a stream, and returns once that has the present state. It calls connect only if the request is accepted.
func (h *Hub) Open(ctx context.Context, request Request, connect func() Client) error {
	s := &stream{caller: request.Caller, recheck: request.Recheck, confirmedAt: time.Now()}
	s.busy.Lock()
	defer s.busy.Unlock()
	if err := h.add(s); err != nil {
		return err
	}
	if request.Resume != nil {
		s.position, s.resumed = *request.Resume, true
	}
	view, err := h.balances.View(ctx, s.caller, balance.Basis{}, s.position.AsOf)
	if err != nil {
		h.remove(s)
		return err
	}
	client := connect()
	go func() { // an idle stream has only this goroutine, whose stack stays small
		client.AwaitClose()
		h.remove(s)
	}()
	s.client = client
	s.show(view)
	return nil
}

func (h *Hub) add(s *stream) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.stopped:
		return errShuttingDown
	case h.byCustomer[s.caller.Customer] >= h.limits.PerCustomer:
		return &problem.Error{
			Kind: problem.RateLimited, Code: "too_many_streams", RetryAfter: 5 * time.Second,
			Detail: fmt.Sprintf("A customer may have %d streams open. Close one first.", h.limits.PerCustomer),
		}
	case len(h.streams) >= h.limits.Total:
		return problem.ErrOverloaded
	}
	h.streams[s] = struct{}{}
	h.byCustomer[s.caller.Customer]++
	streamsOpen.Inc()
	return nil
}

func (h *Hub) remove(s *stream) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.streams, s)
	if h.byCustomer[s.caller.Customer]--; h.byCustomer[s.caller.Customer] == 0 {
		delete(h.byCustomer, s.caller.Customer)
	}
	streamsOpen.Dec()
}

func (h *Hub) all() []*stream {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.AppendSeq(make([]*stream, 0, len(h.streams)), maps.Keys(h.streams))
}

// stop refuses new streams, and tells each open one why it ends.
func (h *Hub) stop() {
	h.mu.Lock()
	h.stopped = true
	h.mu.Unlock()
	var ending sync.WaitGroup
	for _, s := range h.all() {
		ending.Go(func() {
			s.busy.Lock()
			defer s.busy.Unlock()
			s.end(errShuttingDown)
		})
	}
	ending.Wait()
}
