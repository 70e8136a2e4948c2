// Package routing says how each other bank is reached, and within which limits. It holds
// the settings of the network file and their checks; package networkfile reads the file.
package routing

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/money"
)

// Network holds the settings of the network file. Its zero value reaches no bank.
type Network struct {
	Currency     money.Currency         `yaml:"currency"`
	DefaultRoute string                 `yaml:"default_route"`
	Routes       map[string]Route       `yaml:"routes"`
	Institutions map[string]Institution `yaml:"institutions"` // by bank code
	Bulkhead     `yaml:",inline"`       // for each institution that sets none of its own
	Breaker      Breaker                `yaml:"breaker"`
	Inquiries    Inquiries              `yaml:"inquiries"`
}

// Institution is another bank.
type Institution struct {
	Name        string `yaml:"name"`
	EnglishName string `yaml:"english_name"`
	Route       string `yaml:"route"`     // empty if the bank cannot be reached
	Alternate   string `yaml:"alternate"` // the route to take if a payment surely did not get through on the first
	Bulkhead    `yaml:",inline"`
	Maintenance []Window `yaml:"maintenance"`
}

// Routes returns the names of the routes to an institution, in the order in which they are tried.
func (i Institution) Routes() []string {
	return slices.DeleteFunc([]string{i.Route, i.Alternate}, func(route string) bool { return route == "" })
}

// Bulkhead limits the calls that one process makes to one institution on one route, so
// that a slow bank cannot use up what the calls to other banks need.
type Bulkhead struct {
	Pool  int `yaml:"pool"`  // calls in progress at once
	Queue int `yaml:"queue"` // calls that may wait for a place in the pool
}

// Breaker holds the settings of the circuit breakers, which stop calls to a failing institution.
type Breaker struct {
	Failures uint32        `yaml:"failures"`  // how many in a row open a breaker
	CoolDown time.Duration `yaml:"cool_down"` // how long it stays open before one call may try again
}

// Inquiries says how often, and how many times, the network is asked about an UNKNOWN transfer.
type Inquiries struct {
	FirstPause   time.Duration `yaml:"first_pause"`
	LongestPause time.Duration `yaml:"longest_pause"`
	Tries        int           `yaml:"tries"`
	AlertAfter   time.Duration `yaml:"alert_after"` // the age at which the transfer joins the operators' queue
}

// Pause returns the wait before the next inquiry. It is half of the time already waited,
// which backs off exponentially and needs no count. It has jitter, so that transfers
// whose answers were lost together are not asked about together.
func (i Inquiries) Pause(waited time.Duration) time.Duration {
	pause := min(max(waited/2, i.FirstPause), i.LongestPause)
	return pause - rand.N(pause/4+1) //nolint:gosec // not a secret
}

// RouteNames returns the names of the routes, the default one first.
func (n *Network) RouteNames() []string {
	names := slices.Sorted(maps.Keys(n.Routes))
	if at := slices.Index(names, n.DefaultRoute); at > 0 {
		names[0], names[at] = names[at], names[0]
	}
	return names
}
