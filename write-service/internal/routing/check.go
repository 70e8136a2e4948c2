package routing

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const maxBulkhead = 10_000

var routeName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,31}$`)

type faults []error

func (f *faults) unless(sound bool, format string, args ...any) {
	if !sound {
		*f = append(*f, fmt.Errorf(format, args...))
	}
}

// faults returns everything that is wrong with n, each under its setting's name.
func (n *Network) faults() (f faults) {
	_, err := money.ParseCurrency(string(n.Currency))
	f.unless(err == nil, "currency: %v", err)
	f.unless(n.isRoute(n.DefaultRoute), "default_route: %q is not among the routes", n.DefaultRoute)
	f.unless(n.Breaker.Failures > 0 && n.Breaker.CoolDown > 0, "breaker: failures and cool_down must be more than zero")
	i := n.Inquiries
	f.unless(i.FirstPause > 0 && i.Tries > 0 && i.AlertAfter > 0, "inquiries: first_pause, tries and alert_after must be more than zero")
	f.unless(i.FirstPause <= i.LongestPause, "inquiries: longest_pause must not be less than first_pause")
	f.checkBulkhead("", n.Bulkhead)
	if len(f) > 0 {
		return f // every institution would repeat them
	}
	for _, name := range slices.Sorted(maps.Keys(n.Routes)) {
		f.checkRoute(n, name)
	}
	for _, code := range slices.Sorted(maps.Keys(n.Institutions)) {
		f.checkInstitution(n, code)
	}
	return f
}

func (n *Network) isRoute(name string) bool {
	_, found := n.Routes[name]
	return found || name == ""
}

func (f *faults) checkRoute(n *Network, name string) {
	at, r := "routes."+name, n.Routes[name]
	f.unless(routeName.MatchString(name), "%s: a name is up to 32 lower-case letters, digits, hyphens and underscores", at)
	f.checkURL(at+".url", r.URL)
	for _, code := range slices.Sorted(maps.Keys(r.InstitutionURLs)) {
		_, known := n.Institutions[code]
		f.unless(known, "%s.institution_urls: %q is not among the institutions", at, code)
		f.checkURL(at+".institution_urls."+code, r.InstitutionURLs[code])
	}
	f.unless(0 < r.GatewayTimeout && r.GatewayTimeout < r.CallTimeout && r.CallTimeout < r.FinalityWindow,
		"%s: the time limits must nest, 0 < gateway_timeout (%s) < call_timeout (%s) < finality_window (%s)",
		at, r.GatewayTimeout, r.CallTimeout, r.FinalityWindow)
	f.unless(slices.Contains([]NotFoundPolicy{Fail, TakeAlternate, Wait}, r.NotFound), "%s.not_found: must be fail, alternate or wait", at)
	f.checkWindows(at, r.Maintenance)
	f.checkStatements(at, r)
}

func (f *faults) checkInstitution(n *Network, code string) {
	at, i := "institutions."+code, n.Institutions[code]
	f.unless(transfer.CheckBankCode(code) == nil, "%s: a bank code is three digits, such as 088", at)
	f.unless(i.Name != "", "%s.name: is required, as the code is not built in", at)
	f.unless(n.isRoute(i.Route), "%s.route: %q is not among the routes", at, i.Route)
	f.unless(n.isRoute(i.Alternate), "%s.alternate: %q is not among the routes", at, i.Alternate)
	if alternate, has := n.Routes[i.Alternate]; has {
		f.unless(i.Route != "" && i.Route != i.Alternate, "%s.alternate: needs a route, and must differ from it", at)
		f.unless(alternate.Timeout(2) < alternate.FinalityWindow,
			"%s.alternate: the time limits must nest, twice the call_timeout of %s (%s) < its finality_window (%s)",
			at, i.Alternate, alternate.Timeout(2), alternate.FinalityWindow)
	}
	f.checkBulkhead(at+".", i.Bulkhead)
	f.checkWindows(at, i.Maintenance)
}

func (f *faults) checkBulkhead(prefix string, b Bulkhead) {
	f.unless(1 <= b.Pool && b.Pool <= maxBulkhead, "%spool: must be from 1 to %d", prefix, maxBulkhead)
	f.unless(1 <= b.Queue && b.Queue <= maxBulkhead, "%squeue: must be from 1 to %d", prefix, maxBulkhead)
}

func (f *faults) checkWindows(at string, windows []Window) {
	for _, window := range windows {
		err := window.check()
		f.unless(err == nil, "%s.maintenance: %v", at, err)
	}
}

// checkURL insists on TLS beyond this machine, since only that vouches for an answer.
// A URL is logged, so it may have no place for a secret.
func (f *faults) checkURL(at, text string) {
	u, err := url.Parse(text)
	sound := err == nil && u.Hostname() != "" && u.User == nil && u.RawQuery == "" && u.Fragment == ""
	sound = sound && (u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()))
	f.unless(sound, "%s: must be an https URL, or http on loopback, with no user or query", at)
}
