package console

import (
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
)

// parametersOf lists the parameters that each page takes, besides its language and a receipt.
// A listing takes a cursor and a status. Any other page that is not here takes none.
var parametersOf = map[string][]string{
	"GET /adjustments":         {"account"},
	"GET /sign-in":             {"next", "unsent", "why", "afresh"},
	"GET /sign-in/provider":    {"next", "afresh"},
	"GET /token":               {"replaced"},
	"GET /search":              {"q", "cursor"},
	"GET /holds":               {"q"},
	"GET /customers":           {"q"},
	"GET /transactions":        {"q"},
	"GET /transfers":           {"q", "status", "cursor"},
	"GET /batches/:id":         {"status", "cursor"},
	"GET /standing-orders/:id": {"cursor"},
	"GET /statements/:id":      {"seen", "cursor"},
	"GET /statements":          {"route", "day"},
	"GET /trial-balance":       {"at"},
	"POST /statements":         {"dry_run", "encoding"},

	"GET /settlements/:day/parts":              {"bank_code", "figure", "cursor"},
	"GET /trial-balance/:currency/:name/parts": {"through", "line", "cursor"},
}

// checkQuery refuses a parameter that the page would not read, as the APIs do.
func (v *visit) checkQuery() error {
	page := strings.TrimSuffix(strings.TrimPrefix(v.c.Route().Path, home), ".csv")
	if page == "/*" {
		return nil // it will be refused as not found
	}
	if home+page == identity.ReturnPath {
		return nil // OAuth has a client pass over whatever a provider adds to its answer
	}
	method := strings.Replace(v.c.Method(), "HEAD", "GET", 1)
	known := slices.Concat(parametersOf[method+" "+page], []string{"lang"})
	if at := slices.IndexFunc(listings, func(l listing) bool { return "/"+l.name == page }); at >= 0 && method == "GET" {
		if known = append(known, "cursor"); len(listings[at].statuses) > 0 {
			known = append(known, "status")
		}
	}
	var query fasthttp.Args
	v.c.Context().QueryArgs().CopyTo(&query)
	query.Del("done") // the console's own mark, which shows a receipt if there is one
	if page == chosenPath {
		query.Del(ticked) // which may be repeated, and is checked by its page
	}
	return httpapi.CheckArgs(&query, known, "q", "cursor", "at")
}

// checkFields refuses a field that the form does not have. Any may be left empty.
func (v *visit) checkFields(own ...string) error {
	known := append([]string{"csrf", "back"}, own...)
	if at := slices.IndexFunc(actions, func(a action) bool { return a.name == v.c.Params("action") }); at >= 0 {
		known = append(known, "key", "id")
		for _, f := range actions[at].fields {
			known = append(known, f.Name)
		}
	} else if v.c.Params("action") != "" {
		return nil // it will be refused as not found
	}
	return httpapi.CheckArgs(v.form, known, known...)
}
