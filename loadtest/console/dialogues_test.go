//go:build browser

package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (w window) is(condition string) bool {
	w.t.Helper()
	return run(w, chromedp.Evaluate[bool]("Boolean("+condition+")"))
}

// typed returns what the fields of the open dialogue hold.
func (w window) typed() []string {
	w.t.Helper()
	return run(w, chromedp.Evaluate[[]string](`[...document.querySelectorAll("dialog[open] label > *")].map(field => field.value)`))
}

// clickWhere clicks the place on the screen that an element has, whatever lies over it.
func (w window) clickWhere(selector string) {
	w.t.Helper()
	at := run(w, chromedp.Evaluate[[2]float64](fmt.Sprintf(`(box => [box.x + 5, box.y + 5])(document.querySelector(%q).getBoundingClientRect())`, selector)))
	w.do(chromedp.MouseClickXY(at[0], at[1]))
}

func TestADialogueKeepsTheFocusAndWhatWasTypedInABrowser(t *testing.T) {
	s := shared(t)
	const signOut = "header [method=post] button"
	for language, says := range map[string]struct{ whole, less, unsent, stale, requested string }{
		"en": {"must be a whole number", "outstanding", "sign-in had ended", "earlier sign-in", "The request is made"},
		"ko": {"정수로 입력하세요", "그보다 적습니다", "로그인이 만료되어", "다시 로그인해", "요청을 등록했습니다"},
	} {
		_, transfer := s.owing()
		who, w, page := s.hire("operator"), s.window(), "/console/transfers/"+transfer
		w.signIn(who.Token)
		w.open(page + "?lang=" + language)
		w.do(click("[data-action=collect]"), typeIn("dialog[open] [name=part]", "4.5"), typeIn("dialog[open] [name=reason]", `First "part" <b>`))
		typed := []string{"4.5", "", `First "part" <b>`}

		w.clickWhere(signOut)
		assert.Equal(t, typed, w.typed(), "a click outside presses nothing, and loses nothing")
		for _, key := range []step{chromedp.KeyEvent("\t"), chromedp.KeyEvent("\t", chromedp.KeyModifiers(8))} { // 8 is Shift
			for range 7 {
				w.do(key)
				assert.True(t, w.is(`document.activeElement.closest("dialog:modal form")`), "Tab stays inside")
			}
		}
		w.do(chromedp.KeyEvent(kb.Escape))
		assert.True(t, w.is(`!document.querySelector("dialog[open]") && document.activeElement.dataset.action === "collect"`))
		w.do(chromedp.KeyEvent("\r"))
		assert.Equal(t, typed, w.typed())

		w.follow(click("dialog[open] [type=submit]"))
		assert.Equal(t, typed, w.typed())
		assert.Contains(t, w.text("dialog:modal label:has([name=part]) + [role=alert]"), says.whole)
		assert.True(t, w.is(`document.activeElement.name === "part" && location.pathname === "`+page+`"`))
		w.photographTwice("refused-field-" + language)

		w.fill("dialog[open] [name=part]", "7,000") // of 6,000
		w.follow(click("dialog[open] [type=submit]"))
		assert.Contains(t, w.text("dialog:modal label:has([name=part]) + [role=alert]"), says.less)

		w.fill("dialog[open] [name=part]", "4,500")
		typed[0] = "4,500"
		drive.Must(s.Ledger().Exec(t.Context(), `DELETE FROM console_sessions WHERE operator_id = (SELECT id FROM operators WHERE name = $1)`, who.Name))(t)
		w.follow(click("dialog[open] [type=submit]"))
		w.follow(typeIn("[name=token]", who.Token+"\r"))
		assert.Equal(t, typed, w.typed(), "it outlives the session")
		assert.Contains(t, w.text("dialog:modal [role=alert]"), says.unsent)

		w.fill("dialog[open] [name=csrf]", strings.Repeat("0", 32)) // as after a sign-in in another tab
		w.follow(click("dialog[open] [type=submit]"))
		assert.Equal(t, typed, w.typed())
		assert.Contains(t, w.text("dialog:modal [role=alert]"), says.stale)

		w.follow(click("dialog[open] [type=submit]"))
		assert.Contains(t, w.text("[role=status]"), says.requested)
		assert.Equal(t, 1, s.desk(drive.Maker).get("/console/approvals").rowsWith(who.Name).Length(), "five tries made one request")
	}
}

func TestARefusedFormWithNoScriptsInABrowser(t *testing.T) {
	s := shared(t)
	payer, w := s.NewCustomer(100), s.window(withoutScripts)
	page := "/console/transfers/" + payer.Pay(s.NewCustomer(0), 100).TransferID
	w.signIn(s.Operators[drive.Maker].Token)
	w.open(page)
	w.do(click("[data-action=reverse]"), typeIn("dialog[open] [name=reason]", "Sent twice"))

	s.desk(drive.Maker).press(page, "reverse", "reason", "A colleague was first")
	s.desk(drive.Checker).press(page, "approve")
	w.follow(click("dialog[open] [type=submit]"))
	w.clickWhere("header [method=post] button")
	assert.Equal(t, []string{"Sent twice"}, w.typed())
	assert.Equal(t, "The transfer has already been reversed.", w.text("dialog[open] [role=alert]"))
	assert.Zero(t, w.count("dialog[open] [type=submit]"), "the page no longer offers it")
	w.photographTwice("refused-too-late")
	w.do(click("dialog[open] button"))
	assert.Equal(t, "Reversed", w.text("#status"))
	assert.Zero(t, w.count("dialog[open]"))
}
