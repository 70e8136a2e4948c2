package gateway

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/sony/gobreaker/v2"
	"golang.org/x/sync/semaphore"

	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
)

// link is the way to one institution on one route. Nothing in it is shared, so a
// bank that hangs takes no connection, and no place in a queue, from any other.
type link struct {
	network   *routing.Network
	url       string
	secret    []byte
	transport *http.Transport

	admitted *semaphore.Weighted // the pool and the queue
	calling  *semaphore.Weighted // the pool
	breaker  *gobreaker.TwoStepCircuitBreaker[struct{}]
}

func newLink(network *routing.Network, p path, log *slog.Logger) *link {
	route, bulkhead := network.Routes[p.route], network.Institutions[p.institution].Bulkhead
	var http1 http.Protocols
	http1.SetHTTP1(true) // HTTP/2 would put every call on one connection, and has retries of its own
	return &link{
		network: network, url: strings.TrimRight(cmp.Or(route.InstitutionURLs[p.institution], route.URL), "/"), secret: route.Secret,
		transport: &http.Transport{
			Protocols: &http1, DisableCompression: true, MaxResponseHeaderBytes: 16 << 10,
			DialContext: (&net.Dialer{Timeout: route.CallTimeout}).DialContext, TLSHandshakeTimeout: route.CallTimeout,
			// A payment that meets a connection as the gateway closes it is UNKNOWN, so idle ones go early.
			MaxIdleConnsPerHost: bulkhead.Pool, IdleConnTimeout: 4 * time.Second,
		},
		admitted: semaphore.NewWeighted(int64(bulkhead.Pool + bulkhead.Queue)),
		calling:  semaphore.NewWeighted(int64(bulkhead.Pool)),
		breaker: gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
			Timeout:       network.Breaker.CoolDown,
			ReadyToTrip:   func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= network.Breaker.Failures },
			OnStateChange: func(_ string, from, to gobreaker.State) { observeBreaker(log, p, from, to) },
		}),
	}
}

var errCallFailed = errors.New("the call failed")

// call makes a request unless something refuses it first. The error is for the log.
func (l *link) call(ctx context.Context, r request, trace rail.Trace) (rail.Trace, error) {
	switch {
	case l.network.InMaintenance(r.institution, r.route, trace.StartedAt):
		return notSent(trace, rail.Maintenance), nil
	case l.breaker.State() == gobreaker.StateOpen: // before the queue, so that the refusal comes at once
		return notSent(trace, rail.CircuitOpen), nil
	case !l.admitted.TryAcquire(1):
		return notSent(trace, rail.QueueFull), nil
	}
	defer l.admitted.Release(1)

	// Half of the time until send-by, so that a payment which leaves the queue still arrives in time.
	waiting, cancel := context.WithTimeout(ctx, r.timeout/2)
	defer cancel()
	if l.calling.Acquire(waiting, 1) != nil {
		return notSent(trace, rail.QueueFull), nil
	}
	defer l.calling.Release(1)

	if r.transfer.IsZero() {
		return l.exchange(ctx, r, trace) // what a customer types in a recipient check must not open the breaker
	}
	report, err := l.breaker.Allow()
	if err != nil {
		return notSent(trace, rail.CircuitOpen), nil
	}
	trace, cause := l.exchange(ctx, r, trace)
	if trace.FailurePoint != "" {
		report(errCallFailed)
	} else {
		report(nil)
	}
	return trace, cause
}
