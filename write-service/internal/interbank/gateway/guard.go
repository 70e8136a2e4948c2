package gateway

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/sony/gobreaker/v2"
	"golang.org/x/sync/semaphore"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
)

// guard is the bulkhead and the circuit breaker of one institution on one route. Guards
// share nothing, so a bank that hangs takes no place in a pool or a queue from any other.
type guard struct {
	network  *routing.Network
	admitted *semaphore.Weighted // calls that are in the pool or in the queue
	calling  *semaphore.Weighted // calls that are in the pool
	breaker  *gobreaker.TwoStepCircuitBreaker[struct{}]
}

func newGuard(network *routing.Network, to destination, log *slog.Logger) *guard {
	bulkhead := network.Institutions[to.institution].Bulkhead
	return &guard{
		network:  network,
		admitted: semaphore.NewWeighted(int64(bulkhead.Pool + bulkhead.Queue)),
		calling:  semaphore.NewWeighted(int64(bulkhead.Pool)),
		breaker: gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
			Timeout:       network.Breaker.CoolDown,
			ReadyToTrip:   func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= network.Breaker.Failures },
			OnStateChange: func(_ string, from, next gobreaker.State) { observeBreaker(log, to, from, next) },
		}),
	}
}

var errCallFailed = errors.New("the call failed")

// send makes a call, unless maintenance, the breaker or a full queue holds it back.
func (g *guard) send(ctx context.Context, r request, prepared connector.Call) connector.Reply {
	switch {
	case g.network.InMaintenance(r.institution, r.route, connector.Now()):
		return notSent(rail.Maintenance)
	case g.breaker.State() == gobreaker.StateOpen: // checked before the queue, so that the refusal comes at once
		return notSent(rail.CircuitOpen)
	case !g.admitted.TryAcquire(1):
		return notSent(rail.QueueFull)
	}
	defer g.admitted.Release(1)

	if !g.enterPool(ctx, r.timeout) {
		return notSent(rail.QueueFull)
	}
	defer g.calling.Release(1)

	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	if r.kind == rail.RecipientCheckCall {
		return prepared.Send(ctx) // what a customer types must not be able to open the breaker
	}
	report, err := g.breaker.Allow()
	if err != nil {
		return notSent(rail.CircuitOpen)
	}
	reply := prepared.Send(ctx)
	if reply.BrokeDown() {
		report(errCallFailed)
	} else {
		report(nil)
	}
	return reply
}

// enterPool waits for half of a call's timeout at most, so that a payment which leaves
// the queue can still arrive before its send-by time.
func (g *guard) enterPool(ctx context.Context, timeout time.Duration) bool {
	if ctx.Err() == nil && g.calling.TryAcquire(1) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, timeout/2)
	defer cancel()
	return g.calling.Acquire(ctx, 1) == nil
}
