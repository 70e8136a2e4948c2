//go:build browser

package console_test

import (
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestABackEndIsRegisteredRotatedAndRevokedInABrowser(t *testing.T) {
	s := shared(t)
	maker, checker := s.window(), s.window()
	maker.signIn(s.Operators[drive.Maker].Token)
	checker.signIn(s.Operators[drive.Checker].Token)
	paste := func(text string) step { // the field is one line, and so drops the line breaks
		return chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`void (document.querySelector("dialog[open] [name=back_end_key]").value = %q)`, text))
	}
	submit := click("dialog[open] [type=submit]")

	for language, says := range map[string]struct{ private, may, never, ended, revoked string }{
		"en": {"is a private key", "enrol any customer's phone", "Never", "Ended", "Revoked"},
		"ko": {"개인 키입니다", "모든 고객의 휴대폰 등록", "없음", "폐기됨", "해지됨"},
	} {
		name := "identity-" + rand.Text()[:5]
		first, firstPublic := drive.NewKey(t)
		second, secondPublic := drive.NewKey(t)

		maker.open("/console/services?lang=" + language)
		maker.do(click("[data-action=register_back_end]"), typeIn("dialog[open] [name=back_end_name]", name), click(`dialog[open] [name="scope.customers"]`),
			click(`dialog[open] [name="scope.ledger:read"]`), paste(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: drive.Must(x509.MarshalPKCS8PrivateKey(first))(t)}))))
		maker.follow(submit)
		assert.Contains(t, maker.text("dialog[open]"), says.private)
		maker.photographTwice("back-end-form-" + language)
		maker.do(paste(firstPublic))
		maker.follow(submit)

		checker.open("/console/approvals?lang=" + language)
		run(checker, chromedp.Evaluate[bool](`[...document.querySelectorAll("tr")].find(row => row.textContent.includes("`+name+`"))
			.querySelector("[data-action=approve]").click(), true`))
		assert.Contains(t, checker.text("dialog[open]"), says.may)
		checker.photographTwice("back-end-approval-" + language)
		checker.follow(submit)
		assert.Equal(t, says.never, checker.text("#last-used"))
		assert.Contains(t, checker.text("#scopes"), "ledger:read")
		backEnd := client.BackEnd{OpsURL: checker.site, ClientID: checker.text("#client-id"), Key: first}
		page, withFirst := "/console/services/"+backEnd.ClientID, s.OpsAs(backEnd)

		maker.open(page)
		assert.NotEqual(t, says.never, maker.text("#last-used"))
		maker.do(click("[data-action=add_back_end_key]"), paste(secondPublic))
		maker.follow(submit)
		checker.open(page)
		checker.photographTwice("back-end-key-request-" + language)
		checker.answer("approve")
		backEnd.Key = second
		withSecond := s.OpsAs(backEnd)
		reads := func() []string {
			return []string{drive.Result(withFirst.GetTrialBalanceWithResponse(t.Context())), drive.Result(withSecond.GetTrialBalanceWithResponse(t.Context()))}
		}
		require.Equal(t, []string{"200", "200"}, reads())

		maker.open(page)
		maker.answer("remove_back_end_key")
		assert.Contains(t, maker.text("#keys tbody tr"), says.ended)
		assert.Equal(t, []string{"401 invalid_token", "200"}, reads())
		maker.photographTwice("back-end-" + language)

		maker.answer("revoke_back_end")
		assert.Equal(t, says.revoked, maker.text("#status"))
		assert.Equal(t, []string{"401 invalid_token", "401 invalid_token"}, reads())
		maker.open("/console/services")
		maker.photographTwice("back-ends-" + language)
	}
}
