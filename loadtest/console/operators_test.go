//go:build browser

package console_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAnOperatorIsInvitedRotatesAndIsDisabledInABrowser(t *testing.T) {
	s := shared(t)
	w := s.window()
	for _, in := range []struct{ language, name, taken, replaced, disabled string }{
		{"ko", "김새롬", "이미 사용 중인 이름", "토큰을 교체했습니다", "사용 중지했습니다"},
		{"en", "newcomer@bank.example", "That name is taken", "Your token is replaced", "is disabled"},
	} {
		become := func(token string) {
			w.open("/console/sign-in?next=/console/operators&lang=" + in.language)
			w.follow(typeIn("[name=token]", token+"\r"))
		}
		markInvitation := func() { // other tests invite people too
			run(w, chromedp.Evaluate[string](`[...document.querySelectorAll("#invitations tr")].find(row => row.textContent.includes("`+in.name+`")).id = "ours"`))
		}
		ownHalf := func() string {
			w.open("/console/operators")
			markInvitation()
			return halfInPage.FindString(w.text("#ours"))
		}

		become(s.Operators[drive.Maker].Token)
		w.do(click("[data-action=invite]"), typeIn("dialog[open] [name=login]", "checker"), click("dialog[open] [name=as_support]"), click("dialog[open] [name=as_approver]"))
		w.follow(click("dialog[open] [type=submit]"))
		assert.Contains(t, w.text("dialog[open]"), in.taken)
		w.photographTwice("operators-invite-" + in.language)
		run(w, chromedp.Evaluate[string](`document.querySelector("dialog[open] [name=login]").value = "`+in.name+`"`))
		w.follow(click("dialog[open] [type=submit]"))

		become(s.Operators[drive.Checker].Token)
		markInvitation()
		w.do(click("#ours [data-action=approve]"))
		w.follow(click("dialog[open] [type=submit]"))
		one := ownHalf()
		w.photographTwice("operators-half-" + in.language)
		become(s.Operators[drive.Maker].Token)
		other := ownHalf()

		w.follow(click(`form[action$="/sign-out"] button`))
		w.follow(click("#invited"))
		w.photographTwice("operators-accept-" + in.language)
		w.follow(typeIn("[name=one]", one), typeIn("[name=other]", other+"\r"))
		first := w.text("#fresh-token")
		w.photographTwice("operators-welcome-" + in.language)
		w.follow(click("#use-token"))
		who := s.self(first)
		assert.Equal(t, in.name, w.text(".who b"))
		assert.Len(t, who.Roles, 2, "those that were ticked before the mistake")

		s.setExpiry(who, new(72*time.Hour))
		w.open("/console/operators")
		w.photographTwice("operators-expiring-" + in.language)
		w.follow(click("#token-warning a"))
		w.follow(typeIn("main [name=token]", first+"\r"))
		second := w.text("#fresh-token")
		w.photographTwice("operators-rotated-" + in.language)
		assert.Equal(t, "200", s.admits(first))
		w.follow(click("#use-token"))
		assert.Contains(t, w.text("[role=status]"), in.replaced)
		assert.Equal(t, []string{"401 invalid_token", "200"}, []string{s.admits(first), s.admits(second)})

		become(s.Operators[drive.Maker].Token)
		w.do(click(`tr:has([value=` + who.OperatorID + `]) [data-action=disable_operator]`))
		w.follow(click("dialog[open] [type=submit]"))
		assert.Contains(t, w.text("[role=status]"), in.disabled)
		assert.Equal(t, "401 invalid_token", s.admits(second))
	}
}
