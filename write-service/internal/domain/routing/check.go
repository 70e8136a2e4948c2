package routing

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

const maxBulkhead = 10_000

var routeName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,31}$`)

// faults collects what is wrong with a network's settings.
type faults []error

// require notes a fault if a condition does not hold.
func (f *faults) require(holds bool, format string, args ...any) {
	if !holds {
		*f = append(*f, fmt.Errorf(format, args...))
	}
}

// Check returns everything that is wrong with the settings, each fault under its setting's name.
func (n *Network) Check() error {
	var f faults
	_, err := money.ParseCurrency(string(n.Currency))
	f.require(err == nil, "currency: %v", err)
	f.require(n.isRouteOrEmpty(n.DefaultRoute), "default_route: %q is not among the routes", n.DefaultRoute)
	f.require(n.Breaker.Failures > 0 && n.Breaker.CoolDown > 0, "breaker: failures and cool_down must be more than zero")
	i := n.Inquiries
	f.require(i.FirstPause > 0 && i.Tries > 0 && i.AlertAfter > 0, "inquiries: first_pause, tries and alert_after must be more than zero")
	f.require(i.FirstPause <= i.LongestPause, "inquiries: longest_pause must not be less than first_pause")
	f.checkBulkhead("", n.Bulkhead)
	if len(f) > 0 {
		return errors.Join(f...) // institutions inherit these settings, so each would repeat the fault
	}
	for _, name := range slices.Sorted(maps.Keys(n.Routes)) {
		f.checkRoute(n, name)
	}
	for _, code := range slices.Sorted(maps.Keys(n.Institutions)) {
		f.checkInstitution(n, code)
	}
	return errors.Join(f...)
}

func (n *Network) isRouteOrEmpty(name string) bool {
	_, found := n.Routes[name]
	return found || name == ""
}

func (f *faults) checkRoute(n *Network, name string) {
	at, r := "routes."+name, n.Routes[name]
	f.require(routeName.MatchString(name), "%s: a name is up to 32 lower-case letters, digits, hyphens and underscores", at)
	for _, code := range slices.Sorted(maps.Keys(r.InstitutionURLs)) {
		_, known := n.Institutions[code]
		f.require(known, "%s.institution_urls: %q is not among the institutions", at, code)
	}
	f.require(0 < r.GatewayTimeout && r.GatewayTimeout < r.CallTimeout && r.CallTimeout < r.FinalityWindow,
		"%s: the time limits must nest, 0 < gateway_timeout (%s) < call_timeout (%s) < finality_window (%s)",
		at, r.GatewayTimeout, r.CallTimeout, r.FinalityWindow)
	f.require(slices.Contains([]NotFoundPolicy{Fail, TakeAlternate, Wait}, r.NotFound), "%s.not_found: must be fail, alternate or wait", at)
	f.require(r.Can.NotFoundIsFinal || r.NotFound != Fail && r.NotFound != TakeAlternate,
		`%s.not_found: must be wait, since "not found" is never final with the connector %s`, at, r.Connector)
	f.checkWindows(at, r.Maintenance)
	f.require(0 <= r.Fee.Fixed && r.Fee.Fixed <= money.MaxAmount, "%s.fee.fixed: must be from 0 to 2^53-1", at)
	f.require(0 <= r.Fee.BasisPoints && r.Fee.BasisPoints <= wholeInBasisPoints, "%s.fee.basis_points: must be from 0 to 10000", at)
	f.require(r.Statements.Grace >= 0, "%s.statements.grace: must not be negative", at)
	f.require(r.Statements.DueAfter >= 0, "%s.statements.due_after: must not be negative", at)
}

func (f *faults) checkInstitution(n *Network, code string) {
	at, i := "institutions."+code, n.Institutions[code]
	f.require(transfer.CheckBankCode(code) == nil, "%s: a bank code is three digits, such as 088", at)
	f.require(i.Name != "", "%s.name: is required, as the code is not built in", at)
	f.require(n.isRouteOrEmpty(i.Route), "%s.route: %q is not among the routes", at, i.Route)
	f.require(n.isRouteOrEmpty(i.Alternate), "%s.alternate: %q is not among the routes", at, i.Alternate)
	if alternate, has := n.Routes[i.Alternate]; has {
		f.require(i.Route != "" && i.Route != i.Alternate, "%s.alternate: needs a route, and must differ from it", at)
		f.require(alternate.Timeout(2) < alternate.FinalityWindow,
			"%s.alternate: the time limits must nest, twice the call_timeout of %s (%s) < its finality_window (%s)",
			at, i.Alternate, alternate.Timeout(2), alternate.FinalityWindow)
	}
	f.checkBulkhead(at+".", i.Bulkhead)
	f.checkWindows(at, i.Maintenance)
}

func (f *faults) checkBulkhead(prefix string, b Bulkhead) {
	f.require(1 <= b.Pool && b.Pool <= maxBulkhead, "%spool: must be from 1 to %d", prefix, maxBulkhead)
	f.require(1 <= b.Queue && b.Queue <= maxBulkhead, "%squeue: must be from 1 to %d", prefix, maxBulkhead)
}

func (f *faults) checkWindows(at string, windows []Window) {
	for _, window := range windows {
		err := window.check()
		f.require(err == nil, "%s.maintenance: %v", at, err)
	}
}
