//go:build browser

package console_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestACustomerIsClosedAndErasedInABrowser(t *testing.T) {
	s := shared(t)
	maker, checker := s.window(), s.window()
	maker.signIn(s.Operators[drive.Maker].Token)
	checker.signIn(s.Operators[drive.Checker].Token)
	for language, erased := range map[string]string{"ko": "개인정보가 파기된 고객", "en": "An erased customer"} {
		name := "Leaver " + rand.Text()[:8]
		leaver := s.named(name, 0)
		page := "/console/customers/" + leaver.CustomerID + "?lang=" + language
		maker.open(page)
		maker.answer("close_customer")
		maker.answer("reopen_customer")
		maker.answer("close_customer")
		maker.photographTwice("customer-closed-" + language)
		maker.answer("erase_customer", "reason", "Asked by letter")

		pending := drive.Must(s.Ops(drive.Checker).ListApprovalsWithResponse(t.Context(), &opsclient.ListApprovalsParams{Status: new(opsclient.ApprovalStatusPending)}))(t)
		var request string
		for _, each := range pending.JSON200.Items {
			if each.CustomerID == leaver.CustomerID {
				request = each.ApprovalID
			}
		}
		require.NotEmpty(t, request)
		checker.open("/console/approvals/" + request + "?lang=" + language)
		assert.Contains(t, checker.text("main"), name)
		checker.answer("approve")

		drive.Eventually(t, func(c *assert.CollectT) {
			maker.open(page)
			assert.Contains(c, maker.text("h1"), erased)
		})
		assert.NotContains(t, maker.text("main"), name)
		maker.photographTwice("customer-erased-" + language)
	}
}
