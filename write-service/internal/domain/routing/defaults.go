package routing

import (
	"cmp"
	"maps"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// Defaults returns the settings that apply where a network file gives none. It has no routes.
func Defaults() *Network {
	return &Network{
		Currency:  money.KRW,
		Bulkhead:  Bulkhead{Pool: 64, Queue: 256},
		Breaker:   Breaker{Failures: 20, CoolDown: 10 * time.Second},
		Inquiries: Inquiries{FirstPause: 500 * time.Millisecond, LongestPause: time.Minute, Tries: 100, AlertAfter: 10 * time.Minute},
	}
}

// CompleteInstitutions adds the built-in institutions to those of the file, and fills
// in what each leaves out from the network's own settings.
func (n *Network) CompleteInstitutions() {
	institutions := map[string]Institution{}
	for code := range builtIn {
		institutions[code] = Institution{}
	}
	maps.Copy(institutions, n.Institutions)
	for code, i := range institutions {
		i.EnglishName = cmp.Or(i.EnglishName, i.Name, builtIn[code].english) // a bank that the file renames is not called by its old name
		i.Name, i.Route = cmp.Or(i.Name, builtIn[code].korean), cmp.Or(i.Route, n.DefaultRoute)
		i.Pool, i.Queue = cmp.Or(i.Pool, n.Pool), cmp.Or(i.Queue, n.Queue)
		institutions[code] = i
	}
	n.Institutions = institutions
}

// Completed returns the route with its connector's abilities, and with a default for
// each setting that the file leaves out.
func (r Route) Completed(can rail.Abilities) Route {
	r.Can = can
	if can.NotFoundIsFinal {
		r.NotFound = cmp.Or(r.NotFound, Fail)
	}
	r.NotFound = cmp.Or(r.NotFound, Wait)
	r.Statements.Grace = cmp.Or(r.Statements.Grace, r.FinalityWindow)
	return r
}
