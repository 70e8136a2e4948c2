//go:build browser

package console_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMoneyIsSentBackInABrowser(t *testing.T) {
	s := shared(t)
	maker, checker := s.window(), s.window()
	maker.signIn(s.Operators[drive.Maker].Token)
	checker.signIn(s.Operators[drive.Checker].Token)
	press := func(w window, action string, fields ...step) {
		w.do(append([]step{click(`[data-action="` + action + `"]`)}, fields...)...)
		w.follow(click(`form[action$="/` + action + `"] [type=submit]`))
	}
	atBothWidths := func(w window, name string) {
		for width, suffix := range map[int64]string{390: "-narrow", 1280: ""} {
			w.do(chromedp.EmulateViewport(width, 800))
			w.photograph("send-back-" + name + suffix)
		}
	}

	for language, says := range map[string]struct{ since, taken, oneWord, waits string }{
		"en": {"It has since been sent back", "was taken from your account and sent back", "one person's word", "clears when a statement shows"},
		"ko": {"보낸 은행으로 반송되었습니다", "보낸 은행으로 돌아갔습니다", "한 사람의 말", "반송이 끝났습니다"},
	} {
		customer, in := s.named("홍길동", 0), "?lang="+language
		credit := s.TakeCredit(sandboxclient.NetworkCredit{AccountNumber: customer.AccountNumber, Amount: 250_000, Reference: rand.Text() + "-X", SenderName: "김민지"})
		maker.open("/console/transfers/" + credit + in)
		press(maker, "send_back", typeIn(`form[action$="/send_back"] [name=reason]`, "Wrong account"))
		checker.open("/console/transfers/" + credit + in)
		press(checker, "approve")
		s.becomes(s.transfer(drive.Maker, credit).SendBacks[0].TransferID, "POSTED")
		checker.open("/console/transfers/" + credit + in)
		assert.Contains(t, checker.text("#tell-"+language), says.since)
		atBothWidths(checker, "credit-"+language)
		checker.follow(click("#send-backs a"))
		assert.Contains(t, checker.text("#tell-"+language), says.taken)
		assert.Equal(t, credit, checker.text("#original"))
		atBothWidths(checker, "transfer-"+language)
		assert.Zero(t, customer.Account().LedgerBalance)

		reference := rand.Text() + "-X"
		drive.Must(s.Ops(drive.Maker).UploadStatementWithBodyWithResponse(t.Context(), &opsclient.UploadStatementParams{Route: "primary"},
			"text/csv", strings.NewReader(statementHeadings+statementLine(reference, 77_000))))(t)
		var page string
		for _, b := range drive.Must(s.Ops(drive.Maker).ListBreaksWithResponse(t.Context(), &opsclient.ListBreaksParams{Limit: new(100)}))(t).JSON200.Items {
			if b.Reference == reference {
				page = "/console/breaks/" + b.BreakID + in
			}
		}
		require.NotEmpty(t, page)
		const form = `form[action$="/send_unclaimed_back"] `
		maker.open(page)
		press(maker, "send_unclaimed_back", typeIn(form+"[name=sender_bank]", "088"), typeIn(form+"[name=reason]", "Nobody's"))
		checker.open(page)
		assert.Contains(t, checker.text("#approvals"), says.oneWord)
		atBothWidths(checker, "request-"+language)
		press(checker, "approve")
		drive.Eventually(t, func(c *assert.CollectT) {
			checker.open(page)
			assert.Contains(c, checker.text("#next"), says.waits)
		})
		atBothWidths(checker, "break-"+language)
	}
}
