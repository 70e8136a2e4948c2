package routing

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// WithNextAttempt returns t with a new attempt, on the first route to its bank that it has not
// tried. It reports false, and returns t unchanged, if t has no route or no attempt left.
func (n *Network) WithNextAttempt(t transfer.Transfer, now time.Time) (transfer.Transfer, bool) {
	number := len(t.NetworkState.Attempts) + 1
	untried := slices.DeleteFunc(n.Institutions[t.Destination.BankCode].Routes(), func(route string) bool {
		return number > 1 && route == t.NetworkState.Attempts[0].Route
	})
	// Money goes back only by the route that brought it.
	if number > transfer.MaxAttempts || len(untried) == 0 || t.Rail == transfer.SendBack {
		return t, false
	}
	return n.WithAttemptOn(t, untried[0], now), true
}

// WithAttemptWhenDue returns a held transfer whose time has come, with a new attempt on the
// first route to its bank. The bank must have a route.
//
// An escrow may have been tried before. Its attempts that never left the bank are dropped
// and their numbers are used again, which is safe because no network has seen those numbers.
func (n *Network) WithAttemptWhenDue(t transfer.Transfer, now time.Time) transfer.Transfer {
	for last := len(t.NetworkState.Attempts) - 1; last >= 0 && t.NetworkState.Attempts[last].Result == transfer.NeverSent; last-- {
		t.NetworkState.Attempts = t.NetworkState.Attempts[:last]
	}
	return n.WithAttemptOn(t, n.Institutions[t.Destination.BankCode].Routes()[0], now)
}

// WithAttemptOn returns t with a new attempt on a route.
func (n *Network) WithAttemptOn(t transfer.Transfer, route string, now time.Time) transfer.Transfer {
	number := len(t.NetworkState.Attempts) + 1
	timeout := n.Routes[route].Timeout(number)
	sendBy := now.Add(timeout).Truncate(time.Millisecond)
	// If the sending process has recorded no outcome by then, a worker takes it to have died, and inquires.
	t.NextActionAt = new(sendBy.Add(timeout))
	if t.Attention != transfer.Unreachable { // an unreachable escrow stays in the operators' queue until it has a result
		t = t.Awaiting(t.NextActionAt, "")
	}
	return t.WithAttempt(number, transfer.Attempt{Route: route, SendBy: sendBy})
}
