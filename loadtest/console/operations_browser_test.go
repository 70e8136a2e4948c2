//go:build browser

package console_test

import (
	"crypto/rand"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func pick(selector, value string) step { return chromedp.SetValue(chromedp.CSS(selector), value) }

func TestAnAdjustmentIsRequestedInABrowser(t *testing.T) {
	s := shared(t)
	for language, says := range map[string]struct{ unclear, requested string }{
		"en": {"more decimal places than KRW has", "Credit to the account · 60,000 KRW"},
		"ko": {"KRW 금액", "계좌에 입금 · 60,000원"},
	} {
		c, reason, w := s.named("홍길동", 0), "Goodwill "+rand.Text(), s.window()
		w.signIn(s.Operators[drive.Maker].Token)
		w.open("/console/adjustments?lang=" + language)
		w.follow(typeIn("[name=account]", c.AccountNumber+"\r"))
		assert.Contains(t, w.text("#account"), "홍길동")
		w.photographTwice("adjustments-" + language)

		w.do(click("[data-action=adjust]"), pick("dialog[open] [name=adjustment]", "credit"),
			typeIn("dialog[open] [name=typed_amount]", "60.000"), typeIn("dialog[open] [name=reason]", reason))
		w.follow(click("dialog[open] [type=submit]"))
		assert.Contains(t, w.text("dialog[open] .subject"), "홍길동")
		assert.Contains(t, w.text("dialog[open] label:has([name=typed_amount]) + [role=alert]"), says.unclear)
		w.photographTwice("adjustment-refused-" + language)
		w.fill("dialog[open] [name=typed_amount]", "60,000")
		w.follow(chromedp.DoubleClick(chromedp.CSS("dialog[open] [type=submit]")))

		assert.Contains(t, w.text("[role=status]"), says.requested)
		assert.Equal(t, 1, s.desk(drive.Checker).get("/console/adjustments").rowsWith(reason).Length())
	}
}

// It has a bank of its own, since it closes it.
func TestAnAdminClosesTheBankAndOpensItStepByStepInABrowser(t *testing.T) {
	t.Parallel()
	s := scene{drive.On(t, testbed.NewBank(t)), t}
	payer, shop, admin := s.NewCustomer(1000), s.NewCustomer(0), s.hire("admin")
	pay := func() string { return drive.Outcome(payer.Send(rand.Text(), payer.Request(shop.Destination(), 1))) }
	assert.Empty(t, s.desk(drive.Support).get("/console/mode").actions(""))

	for language, says := range map[string]struct{ closed, unverified, oneAtATime, met string }{
		"en": {"Closed for verification", "No verification has yet", "one other bank at a time", "Met"},
		"ko": {"중단·원장 검증", "원장 검증이 아직 없습니다", "하나씩만", "충족"},
	} {
		w := s.window()
		set := func(mode string, fields ...step) {
			w.do(click(`tr:has([name=id][value=`+mode+`]) [data-action]`), typeIn("dialog[open] [name=mode_reason]", "Drill <b>"), chromedp.Steps(fields...))
			w.follow(click("dialog[open] [type=submit]"))
		}
		w.signIn(admin.Token)
		w.open("/console/mode?lang=" + language)
		assert.Zero(t, w.count("#mode-banner"))

		set("verify")
		assert.Equal(t, "503 unavailable", pay())
		assert.Contains(t, w.text("#mode"), admin.Name)
		assert.Contains(t, w.text("#mode"), "Drill <b>")
		w.photographTwice("mode-closed-" + language)
		set("read_only")
		assert.Contains(t, w.text("dialog[open] [role=alert]"), says.unverified)
		w.open("/console/jobs")
		assert.Contains(t, w.text("#mode-banner"), says.closed)

		maker := s.desk(drive.Maker)
		maker.press("/console/mode", "verify")
		drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, "Met", maker.get("/console/mode").text("#checks .pill")) })
		w.follow(click("#mode-banner a"))
		assert.Equal(t, says.met, w.text("#checks .pill"))
		set("read_only")
		set("same_bank", typeIn("dialog[open] [name=cap]", "1,000"))
		assert.Equal(t, "201", pay())

		set("institutions", typeIn("dialog[open] [name=open]", "004, 088"))
		assert.Contains(t, w.text("dialog[open] [role=alert]"), says.oneAtATime)
		w.photographTwice("mode-refused-" + language)
		w.fill("dialog[open] [name=open]", "088")
		w.follow(click("dialog[open] [type=submit]"))
		set("replay")
		set("final_verify")
		assert.Regexp(t, `1,000.*088`, w.text("#mode"), "each step keeps the settings of the last")
		w.photographTwice("mode-" + language)

		set("normal", pick("dialog[open] [name=override]", "yes"))
		assert.Zero(t, w.count("#mode-banner"))
	}
	assert.Equal(t, []string{`["not_verified"]`, `["not_verified"]`},
		drive.Column[string](s.Bank, `SELECT details ->> 'overrode' FROM audit_events WHERE action = 'mode.set' AND details ->> 'overrode' IS NOT NULL`))
}
