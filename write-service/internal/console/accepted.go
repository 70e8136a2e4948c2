package console

import (
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/httpapi"
)

// parametersOf has what a page takes in its query, other than its language and a receipt.
// A listing takes its cursor and its status, and any other page nothing.
var parametersOf = map[string][]string{
	"GET /sign-in":        {"next", "unsent"},
	"GET /transfers":      {"q", "status", "cursor"},
	"GET /statements/:id": {"seen"},
	"POST /statements":    {"dry_run"},
}

// checkQuery refuses a parameter that the page would not read, as the APIs do.
func (v *visit) checkQuery() error {
	page := strings.TrimSuffix(strings.TrimPrefix(v.c.Route().Path, home), ".csv")
	if page == "/*" {
		return nil // which is not found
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
	return httpapi.CheckArgs(&query, known, "q", "cursor")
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
		return nil // which is not found
	}
	return httpapi.CheckArgs(v.form, known, known...)
}
