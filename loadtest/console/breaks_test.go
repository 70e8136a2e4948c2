//go:build browser

package console_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// answer opens a button's dialogue, fills in some of its fields, and sends it.
func (w window) answer(action string, namesAndValues ...string) {
	w.t.Helper()
	w.do(click("[data-action=" + action + "]"))
	for i := 0; i < len(namesAndValues); i += 2 {
		run(w, chromedp.Evaluate[string](`document.querySelector("dialog[open] [name=`+namesAndValues[i]+`]").value = "`+namesAndValues[i+1]+`"`))
	}
	w.follow(click("dialog[open] [type=submit]"))
}

// photographTwice saves the page as a desk and a telephone show it.
func (w window) photographTwice(name string) {
	w.t.Helper()
	w.do(chromedp.EmulateViewport(390, 800))
	w.photograph(name + "-narrow")
	w.do(chromedp.EmulateViewport(1280, 800))
	w.photograph(name)
}

// The overview speaks for a whole bank, so this test has its own.
func TestTheWaysOutOfABreakInABrowser(t *testing.T) {
	t.Parallel()
	s := scene{drive.On(t, testbed.NewBank(t)), t}
	maker, checker, payer := s.window(), s.window(), s.NewCustomer(100_000)
	maker.signIn(s.Operators[drive.Maker].Token)
	checker.signIn(s.Operators[drive.Checker].Token)

	for _, in := range []struct{ language, won, interest, pending, booked, clear string }{
		{"ko", "원", "이자수익으로", "승인 대기", "계정 처리", "대기 없음"},
		{"en", " KRW", "book it to interest", "Awaits approval", "it was booked", "Nothing waiting"},
	} {
		failed := send(payer, otherBank("088", "0001"), 42_000, "")
		s.becomes(failed, "FAILED")
		attempt := s.transfer(drive.Maker, failed).Attempts[0]
		file := statementHeadings + statementLine(attempt.Reference, -42_000) + statementLine("INT-"+rand.Text()[:8], 150_000)
		drive.Must(s.Ops(drive.Maker).UploadStatementWithBodyWithResponse(t.Context(), &opsclient.UploadStatementParams{Route: attempt.Route}, "text/csv", strings.NewReader(file)))(t)
		open := drive.Must(s.Ops(drive.Maker).ListBreaksWithResponse(t.Context(), nil))(t).JSON200.Items
		urgent, credit, suffix := "/console/breaks/"+open[0].BreakID, "/console/breaks/"+open[1].BreakID, "-"+in.language

		maker.open("/console/breaks?lang=" + in.language)
		maker.photographTwice("breaks-next" + suffix)
		maker.answer("force_paid", "reason", "The network's letter")
		assert.Contains(t, maker.text("#breaks"), in.pending)
		checker.open(urgent + "?lang=" + in.language)
		checker.photographTwice("break-pending" + suffix)
		checker.answer("approve")
		drive.Eventually(t, func(c *assert.CollectT) {
			assert.Len(c, drive.Must(s.Ops(drive.Maker).ListBreaksWithResponse(t.Context(), nil))(t).JSON200.Items, 1)
		})

		maker.open(credit)
		maker.answer("confirm_break", "cause", "duplicate")
		maker.answer("correct_cause", "cause", "interest")
		assert.Contains(t, maker.text("#next"), in.interest)
		for _, page := range []string{"overview", "settlements"} {
			maker.open("/console/" + page)
			assert.Contains(t, maker.text("#still-differ"), "150,000"+in.won)
			assert.NotContains(t, maker.text("#queue-breaks"), in.clear)
			maker.photographTwice(page + "-differs" + suffix)
		}

		maker.follow(click("#queue-breaks"))
		maker.do(click("[data-action=book_break]"))
		maker.photograph("book-break" + suffix)
		maker.open(credit)
		maker.answer("book_break", "booked_part", "100,000", "reason", "March")
		checker.open(credit)
		checker.answer("approve")
		assert.Contains(t, checker.text("#booking"), "100,000"+in.won)

		maker.open("/console/breaks")
		maker.answer("book_break", "book_to", "suspense", "reason", "Not advised yet")
		checker.open("/console/approvals")
		checker.follow(click("#approvals a"))
		checker.answer("approve")
		assert.Contains(t, checker.text("#status"), in.booked)
		checker.photographTwice("break-booked" + suffix)
		checker.follow(click("#booking"))
		checker.photograph("booking" + suffix)

		maker.open("/console/open-items")
		maker.photograph("open-items-booked" + suffix)
		maker.answer("place_booked", "part", "20,000", "customer_account", payer.AccountID, "reason", "Theirs")
		maker.answer("write_off_booked", "book_to", "interest", "part", "30,000", "reason", "April")
		checker.open("/console/approvals")
		checker.answer("approve")
		checker.answer("approve")
		maker.open("/console/overview")
		assert.Contains(t, maker.text("#queue-breaks"), in.clear)
		assert.Contains(t, maker.text("#queue-open-items"), in.clear)
	}
	s.CheckBooks()
}
