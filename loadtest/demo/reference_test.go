//go:build browser

package demo_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestTheReferenceInABrowser(t *testing.T) {
	w := serve(t, testbed.SharedBank(t)).open(t, "/reference")
	w.press("#new-customer")
	w.sees("#signed-in", "Your account is acc_")
	w.photograph("reference")

	for _, api := range []struct{ name, title, operation, reply string }{
		{"write", "customer API", "getLimits", `"used_today": 0`},
		{"read", "balance API", "listAccounts", `"available_balance": 1000000`},
		{"sandbox", "sandbox API", "listParts", `"name": "redis"`},
		{"ops", "operator API", "", ""},
		{"ledger", "ledger API", "", ""},
		{"network", "network API", "", ""},
	} {
		// Swagger UI can be told to load any document. This one must not listen.
		elsewhere := "http://" + w.Addresses.Ops + "/openapi.yaml"
		w.do(chromedp.Navigate(w.url + "/reference/?api=" + api.name + "&url=" + elsewhere + "&configUrl=" + elsewhere))
		w.sees(".info .title", "Wonjang "+api.title)
		w.sees(".opblock-summary-path", "/")
		if api.operation == "" {
			w.sees("#read-only", "Use curl")
			continue
		}
		operation := "#operations-default-" + api.operation + " "
		w.pressEach(operation+".opblock-summary-control", operation+".try-out__btn", operation+".execute")
		w.sees(operation+".live-responses-table", api.reply)
	}
}
