//go:build browser

package demo_test

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestTheReferenceInABrowser(t *testing.T) {
	w := serve(t, testbed.SharedBank(t)).open(t, "/reference")
	w.sees("#new-customer", ".")
	w.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS("#new-customer")))
		return err
	}))
	w.sees("#signed-in", "Your account is acc_")
	w.photograph("reference")

	for _, api := range []struct{ name, title, operation, reply string }{
		{"write", "customer API", "createTransfer", `"status": "POSTED"`},
		{"write", "customer API", "previewBatch", `"total": 4300`},
		{"read", "balance API", "listTransactions", `"memo": "Lunch"`},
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
		if api.name == "read" {
			w.press("#operations-default-streamAccounts .opblock-summary-control")
			w.sees("#operations-default-streamAccounts", "Last-Event-ID")
			assert.Empty(t, w.text("#operations-default-streamAccounts .try-out__btn"))
		}
	}
}
