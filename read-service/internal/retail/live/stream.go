package live

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

var (
	eventsSent = promauto.NewCounter(prometheus.CounterOpts{Name: "wonjang_stream_events_total", Help: "Events sent on streams."})
	ended      = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_streams_ended_total", Help: "Streams that the service ended, by the code of the last event, or not_reading.",
	}, []string{"code"})
)

// Client is the other end of a stream.
type Client interface {
	// Send writes events, or a heartbeat if there are none. It gives up on a client that does not read.
	Send(events []Event) error
	// Close ends the stream, and AwaitClose returns once either side has.
	Close()
	AwaitClose()
}

// Event has a position and one of the next two, or else only End.
type Event struct {
	Position Position
	Account  *balance.Balance
	Set      *balance.View // the caller's accounts are now these
	End      *problem.Error
}

type stream struct {
	caller  token.Session
	recheck func() error
	shown   atomic.Pointer[balance.Basis] // what the client has; nil until it has anything

	busy                sync.Mutex // guards the rest, and is held for as long as the client is written to
	client              Client     // nil before the stream has started, and after it has ended
	position            Position
	resumed             bool
	confirmedAt, sentAt time.Time
}

// show sends what the client lacks of a view.
func (s *stream) show(view balance.View) {
	shown := s.shown.Swap(&view.Basis)
	var events []Event
	// The set goes first, so that a client which has any event with this position has the set too.
	set := digestOf(view.Balances)
	changed := set != s.position.Set && (shown != nil || s.resumed)
	if s.position.Set = set; changed {
		events = append(events, Event{Position: s.advance(view.AsOf), Set: &view})
	}
	for i, b := range view.Balances {
		if shown == nil || !shown.Has(view, b) {
			events = append(events, Event{Position: s.advance(b.AsOf), Account: &view.Balances[i]})
		}
	}
	if len(events) > 0 || shown == nil {
		s.send(events)
	}
}

func (s *stream) advance(asOf time.Time) Position {
	if asOf.After(s.position.AsOf) {
		s.position.AsOf = asOf
	}
	return s.position
}

func (s *stream) send(events []Event) {
	if s.client == nil {
		return
	}
	if s.sentAt = time.Now(); s.client.Send(events) != nil {
		s.close("not_reading")
		return
	}
	eventsSent.Add(float64(len(events)))
}

func (s *stream) end(why *problem.Error) {
	s.send([]Event{{End: why}})
	s.close(why.Code)
}

func (s *stream) close(code string) {
	if s.client != nil {
		ended.WithLabelValues(code).Inc()
		s.client.Close()
		s.client = nil
	}
}
