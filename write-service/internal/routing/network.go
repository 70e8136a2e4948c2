// Package routing says how each other bank is reached, and within which limits.
package routing

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Network is the network file. Its zero value reaches no bank.
type Network struct {
	Currency     money.Currency         `yaml:"currency"`
	DefaultRoute string                 `yaml:"default_route"`
	Routes       map[string]Route       `yaml:"routes"`
	Institutions map[string]Institution `yaml:"institutions"` // by bank code
	Bulkhead     `yaml:",inline"`
	Breaker      Breaker   `yaml:"breaker"`
	Inquiries    Inquiries `yaml:"inquiries"`
}

// Route is one gateway to the network.
type Route struct {
	URL             string            `yaml:"url"`
	InstitutionURLs map[string]string `yaml:"institution_urls"` // for banks that have an address of their own
	SecretFile      string            `yaml:"secret_file"`
	Secret          []byte            `yaml:"-"`

	GatewayTimeout time.Duration  `yaml:"gateway_timeout"`
	CallTimeout    time.Duration  `yaml:"call_timeout"`
	FinalityWindow time.Duration  `yaml:"finality_window"`
	NotFound       NotFoundPolicy `yaml:"not_found"`
	Maintenance    []Window       `yaml:"maintenance"`

	Fee        Fee        `yaml:"fee"`
	Statements Statements `yaml:"statements"`
}

// NotFoundPolicy is what follows a "not found" that came after the finality window.
type NotFoundPolicy string

// The policies.
const (
	Fail          NotFoundPolicy = "fail"
	TakeAlternate NotFoundPolicy = "alternate" // and fail if there is none
	Wait          NotFoundPolicy = "wait"      // stay UNKNOWN until the statement
)

// Institution is another bank.
type Institution struct {
	Name        string `yaml:"name"`
	Route       string `yaml:"route"` // empty if it cannot be reached
	Alternate   string `yaml:"alternate"`
	Bulkhead    `yaml:",inline"`
	Maintenance []Window `yaml:"maintenance"`
}

// Bulkhead bounds what one institution can take of one process, on each route.
type Bulkhead struct {
	Pool  int `yaml:"pool"`  // calls at once
	Queue int `yaml:"queue"` // calls that may wait for the pool
}

// Breaker says when calls to an institution stop, and for how long.
type Breaker struct {
	Failures uint32        `yaml:"failures"` // in a row
	CoolDown time.Duration `yaml:"cool_down"`
}

// Inquiries says how an UNKNOWN transfer is asked about.
type Inquiries struct {
	FirstPause   time.Duration `yaml:"first_pause"`
	LongestPause time.Duration `yaml:"longest_pause"`
	Tries        int           `yaml:"tries"`
	AlertAfter   time.Duration `yaml:"alert_after"`
}

// Pause returns the wait before the next inquiry. It grows with the time already
// waited, which backs off exponentially and needs no count, and is jittered so
// that transfers which were lost together are not asked about together.
func (i Inquiries) Pause(waited time.Duration) time.Duration {
	pause := min(max(waited/2, i.FirstPause), i.LongestPause)
	return pause - rand.N(pause/4+1) //nolint:gosec // not a secret
}

// Timeout returns how long a payment's call may take. Its second attempt has
// twice the route's, because the network has already shown itself unwell.
func (r Route) Timeout(attempt int) time.Duration {
	if attempt > 1 {
		return 2 * r.CallTimeout
	}
	return r.CallTimeout
}

// Paths returns the routes to an institution, in the order that they are tried.
func (i Institution) Paths() []string {
	return slices.DeleteFunc([]string{i.Route, i.Alternate}, func(route string) bool { return route == "" })
}

// NextAttempt returns t with an attempt on a route that it has not tried, if it has one left.
func (n *Network) NextAttempt(t transfer.Transfer, now time.Time) (transfer.Transfer, bool) {
	number := len(t.Network.Attempts) + 1
	untried := slices.DeleteFunc(n.Institutions[t.Destination.BankCode].Paths(), func(route string) bool {
		return number > 1 && route == t.Network.Attempts[0].Route
	})
	if number > transfer.MostAttempts || len(untried) == 0 {
		return t, false
	}
	return n.attempt(t, untried[0], now), true
}

// SetOut returns a held transfer with an attempt on the first route to its bank, which
// must have one. An escrow may have tried before. The attempts that never left the
// bank then give up their numbers, since no gateway has had a payment under them.
func (n *Network) SetOut(t transfer.Transfer, now time.Time) transfer.Transfer {
	for last := len(t.Network.Attempts) - 1; last >= 0 && t.Network.Attempts[last].Fate == transfer.NeverSent; last-- {
		t.Network.Attempts = t.Network.Attempts[:last]
	}
	return n.attempt(t, n.Institutions[t.Destination.BankCode].Paths()[0], now)
}

func (n *Network) attempt(t transfer.Transfer, route string, now time.Time) transfer.Transfer {
	number := len(t.Network.Attempts) + 1
	timeout := n.Routes[route].Timeout(number)
	sendBy := now.Add(timeout).Truncate(time.Millisecond)
	// If the sender has recorded nothing by then, it is taken for dead.
	t.NextActionAt = new(sendBy.Add(timeout))
	if t.Attention != transfer.Unreachable { // which only a result ends
		t = t.Awaiting(t.NextActionAt, "")
	}
	return t.WithAttempt(number, transfer.Attempt{Route: route, SendBy: sendBy})
}

// Shut reports whether an institution has routes, and every one is in maintenance at a time.
func (n *Network) Shut(bankCode string, at time.Time) bool {
	paths := n.Institutions[bankCode].Paths()
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(route string) bool { return !n.InMaintenance(bankCode, route, at) })
}

// RouteNames returns the names of the routes, the default one first.
func (n *Network) RouteNames() []string {
	names := slices.Sorted(maps.Keys(n.Routes))
	if at := slices.Index(names, n.DefaultRoute); at > 0 {
		names[0], names[at] = names[at], names[0]
	}
	return names
}

// InMaintenance reports whether an institution, or a route to it, is shut at a time.
func (n *Network) InMaintenance(bankCode, route string, at time.Time) bool {
	covers := func(w Window) bool { return w.Covers(at) }
	return slices.ContainsFunc(n.Institutions[bankCode].Maintenance, covers) || slices.ContainsFunc(n.Routes[route].Maintenance, covers)
}
