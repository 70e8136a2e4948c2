//go:build browser

package demo_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestWhatPeopleTypeInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	w.pressEach("#begin", "#to-shop")
	for typed, want := range map[string]string{"50,000": "₩50,000", " 1 200 ": "₩1,200", "１２，３４５": "₩12,345", "₩700": "₩700", "3000원": "₩3,000"} { //nolint:gocritic // the spaces are typed
		w.fill("#amount", typed)
		w.press("#check")
		w.sees("#confirm-amount", "^"+want+"$")
		w.press("#edit")
	}
	assert.Len(t, regexp.MustCompile("recipient-checks").FindAllString(w.text("#calls"), -1), 1, "a name is asked for once")

	for _, typed := range []string{" ", "0", "-5", "1.5", "50,5", "1e3", "5²", "오만", "9007199254740992"} {
		w.fill("#amount", typed)
		assert.Empty(t, w.text("#form-error"))
		w.press("#check")
		w.sees("#form-error", "^Enter whole won")
	}
	w.fill("#amount", "10,000,000")
	w.fill("#account-number", "１２３-4")
	w.press("#check")
	w.sees("#form-error", "no such account")
	w.pressEach("#to-shop", "#check", "#send", "#sign")
	w.sees("#result", "^Not enough money No money moved")
	w.press("#done")

	const markup = `<img src=x onerror=alert(1)><b>$& {}</b>`
	w.pressEach("#begin", "#to-shop")
	w.fill("#amount", "1")
	w.fill("#memo", markup)
	w.pressEach("#check", "#send", "#decline", "#check", "#send", "#sign")
	w.sees("#result", "^Sent .*"+regexp.QuoteMeta(markup))
	w.press("#done")
	w.sees("#history", regexp.QuoteMeta(markup))
	assert.Zero(t, evaluate[int](w, `document.querySelectorAll("#phone img").length`))
	assert.Equal(t, 1, w.debits())
	assert.Empty(t, w.text("#news"), "the customer has seen the decline already")

	w.press("#begin")
	assert.Empty(t, evaluate[string](w, `[...document.querySelectorAll("#form input:not(#starts-at)")].map(input => input.value).join("")`), "the form is cleared")
}

func TestPastedTextAndAProxysAnswersInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	w.pressEach("#begin", "#to-shop")
	w.fill("#account-number", "\u200e"+evaluate[string](w, `document.getElementById("account-number").value`)+"\u200b")
	w.fill("#memo", strings.Repeat("a", 101))
	w.press("#check")
	w.sees("#form-error", "at most 100 characters")
	w.fill("#memo", norm.NFD.String(strings.Repeat("값", 40)))
	w.pressEach("#check", "#send")
	w.sees("#sign", ".")

	// The bank takes each try, and a proxy answers in its place.
	evaluate[any](w, `(() => {
		const answers = [[502, "<html>"], [504, "null"], [403, '{"code": "Refused"}'], [201, "{}"]], through = fetch;
		window.fetch = async (url, options) => {
			const real = await through(url, options);
			const [status, body] = (new Headers(options.headers).has("Idempotency-Key") && answers.shift()) || [];
			return status ? new Response(body, { status }) : real;
		};
		return true;
	})()`)
	w.press("#sign")
	w.sees("#result", "^Sent .*값{40}")
	w.press("#done")
	w.sees("#history .debit", "−₩50,000")
	assert.Equal(t, 1, w.debits())
}

func TestTheKeyboardAloneAtPhoneWidthInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	w.do(chromedp.EmulateViewport(360, 740))
	for _, id := range []string{"begin", "check", "send", "sign", "done"} {
		w.awaitButton("#" + id)
		w.photograph("demo-narrow-" + id)
		for tabs := 0; tabs < 20 && evaluate[string](w, `document.activeElement.id`) != id; tabs++ {
			w.do(chromedp.KeyEvent("\t"))
		}
		w.do(chromedp.KeyEvent("\r"))
	}
	w.sees("#history .debit", "−₩50,000")
}

func TestTheKeyAndItsSessionsInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	const device = `(await (await import("/demo/app/storage.js")).load("device"))`
	assert.Equal(t, "InvalidAccessError", evaluate[string](w, `crypto.subtle.exportKey("pkcs8", `+device+`.key).catch(error => error.name)`))

	first := w.text("#my-number")
	w.do(chromedp.Reload())
	w.sees("#my-number", "^"+first+"$")

	// The app signs in again when its session is revoked.
	signIns := func(count int) string { return fmt.Sprintf(`(POST /v1/sessions 201.*){%d}`, count) }
	w.sees("#calls", signIns(2))
	evaluate[any](w, `(await import("/demo/app/bank.js")).bank.write.DELETE("/v1/sessions/current").then(() => true)`)
	w.sees("#calls", signIns(3))

	// New phone asks first.
	w.press("#new-phone")
	w.sees("#replace", "never open this account again")
	w.photograph("demo-replace")
	w.press("#keep-phone")
	w.do(chromedp.Reload())
	w.sees("#my-number", "^"+first+"$")

	// As after the sandbox's folder is deleted, the bank does not know the key.
	evaluate[any](w, `(await import("/demo/app/storage.js")).save("device", {...`+device+`,
		key: (await crypto.subtle.generateKey({name: "ECDSA", namedCurve: "P-256"}, false, ["sign"])).privateKey})`)
	w.do(chromedp.Reload())
	w.sees("#notice", "does not accept this phone's key")
	w.press("#new-phone")
	w.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS("#replace-phone")))
		return err
	}))
	w.sees("#balance", "^₩5,000,000$")
	assert.NotEqual(t, first, w.text("#my-number"))
}

func TestEveryTextHasBothLanguagesInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	for _, part := range []string{"phone", "bench"} {
		texts := evaluate[map[string][2]string](w, `(await import("/demo/`+part+`/texts.js")).default`)
		assert.NotEmpty(t, texts)
		delete(texts, "otherLanguage")
		for name, text := range texts {
			assert.Regexp(t, `^\P{Hangul}+$`, text[0], name)
			assert.Regexp(t, `\p{Hangul}`, text[1], name)
		}
	}
}
