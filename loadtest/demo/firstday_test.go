//go:build browser

package demo_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// photographBoth also shows the screen in Korean, at a phone's width.
func (w window) photographBoth(name string) {
	w.t.Helper()
	w.photograph(name)
	w.do(chromedp.EmulateViewport(360, 740))
	w.press("#language")
	w.photograph(name + "-ko")
	w.press("#language")
	w.do(chromedp.EmulateViewport(1280, 800))
}

func TestASecondTapSendsNothingInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	// The page's time stands still at half a second after each screen appears, however slow the machine is.
	evaluate[any](w, `(animate => (Element.prototype.animate = function (...how) {
		return Object.assign(animate.apply(this, how), {currentTime: 500, playbackRate: 0});
	}, true))(Element.prototype.animate)`)
	w.press("#begin")
	w.sees("#check", ".")
	spot := evaluate[[2]float64](w, `(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector("#check").getBoundingClientRect())`)
	w.do(chromedp.MouseClickXY(spot[0], spot[1]))
	w.sees("#send", ".")
	require.Equal(t, "send", evaluate[string](w, fmt.Sprintf(`document.elementFromPoint(%f, %f).id`, spot[0], spot[1])))
	w.do(chromedp.MouseClickXY(spot[0], spot[1]))
	assert.Equal(t, "Send this?", w.text("[data-screen] h2"))

	evaluate[any](w, `document.querySelector("#send").getAnimations()[0].playbackRate = 1`)
	w.sees("#send:enabled", ".")
	w.do(chromedp.MouseClickXY(spot[0], spot[1]))
	w.sees("#sign:disabled", ".")
}

func TestWhatGoesWrongLaterIsToldInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	w.press("#begin")
	w.fill("#account-number", "1100-2200-0006") // the network sends this back
	w.pressEach("#check", "#send", "#sign")
	w.sees("#result", "^Returned The money is back")
	w.press("#done")
	w.sees("#history .debit", "−₩50,000 .* Returned")
	w.press("#history .debit button")
	w.sees("#receipt", "^Receipt Returned ₩50,000 .* Returned on ")
	w.press("#close-receipt")

	require.NoError(t, w.Fund(t.Context(), w.device("account_id"), 10_000_000))
	w.payShop("10,000,000")
	w.pressEach("#send", "#sign")
	w.sees("#result", "An operator has to review")
	w.sees("#transfer-id", "^trf_")
	w.press("#done")
	w.sees("#history .open", "₩10,000,000")
	assert.Empty(t, w.text("#news"))
	for _, review := range drive.Must(w.Ops(drive.Maker).ListReviewsWithResponse(t.Context(), nil))(t).JSON200.Items {
		if review.TransferID == w.text("#transfer-id") {
			require.Equal(t, "200", drive.Result(w.Ops(drive.Maker).RejectReviewWithResponse(t.Context(), review.ReviewID)))
		}
	}
	const news = "^₩10,000,000 was not sent .* Stopped after the bank's review"
	w.sees("#news", news)
	w.do(chromedp.Reload())
	w.sees("#news", news)
	w.sees("#history .debit", ".")
	w.photographBoth("demo-news")
	evaluate[any](w, `document.querySelector("#news button").click(), true`) // in one step, since the change of language redraws it
	w.sees("#news", "^$")
}

func TestHistorySearchAndAReceiptInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	friend := w.NewCustomer(1_000_000)
	for i := range int64(24) {
		request := friend.Request(writeclient.Destination{BankCode: w.device("bank_code"), AccountNumber: w.device("account_number")}, 1000*(i+1))
		request.Memo = fmt.Sprintf("Coffee no%d.", i+1)
		require.Equal(t, "201", drive.Outcome(friend.Send(rand.Text(), request)))
	}
	w.sees("#history", `^\w+, \w+ \d+, \d{4} Sandbox Customer \+₩24,000`)
	w.photographBoth("demo-history")
	assert.NotContains(t, w.text("#history"), "Deposit")
	w.press("#more")
	w.sees("#history", `no1\. .* Deposit \+₩5,000,000`)
	assert.Equal(t, 24, strings.Count(w.text("#history"), "Coffee"))
	assert.Empty(t, w.text("#more"))

	w.choose("#direction", "debit")
	w.sees("#no-history", "Nothing was found")
	w.choose("#direction", "")
	w.fill("#search", "NO7.")
	w.sees("#history .row", `^Sandbox Customer \+₩7,000 \S+ · Coffee no7\. \S+$`)
	w.press("#history button")
	w.sees("#receipt", `^Receipt Received ₩7,000 From Sandbox Customer .* To Demo Phone .* Memo Coffee no7\. Date .* trf_`)
	w.photographBoth("demo-receipt")

	evaluate[any](w, `(URL.createObjectURL = file => (window.saved = file, "blob:kept"), HTMLAnchorElement.prototype.click = () => {}, true)`)
	w.press("#save-pdf")
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "%PDF", evaluate[string](w, `window.saved?.slice(0, 4).text() ?? ""`))
	})
}

func TestAPotInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	w.press("#tab-pots")
	w.sees("#no-pots", ".")
	w.fill("#pot-name", "<b>Jeju</b>")
	w.pressEach("#open-pot", "#pot-list button")
	w.fill("#pot-amount", "1,200,000")
	w.pressEach("#put-in", "#done")
	w.sees("#pot-list", "^<b>Jeju</b> ₩1,200,000")
	w.sees("#balance", "^₩3,800,000$")
	w.photographBoth("demo-pots")

	w.pressEach("#pot-list button", "#close-pot")
	w.sees("#trouble", "Take the money out first")
	w.fill("#pot-amount", "1200000")
	w.photographBoth("demo-pot")
	w.pressEach("#take-out", "#done")
	w.sees("#pot-list", " ₩0 ")
	w.pressEach("#pot-list button", "#close-pot")
	w.sees("#no-pots", ".")
	w.press("#tab-home")
	w.sees("#history", `<b>Jeju</b> \+₩1,200,000 .* ₩5,000,000 <b>Jeju</b> −₩1,200,000`)
}

func TestAStandingOrderInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	w.pressEach("#tab-orders", "#new-order", "#to-shop")
	w.fill("#memo", "Rent")
	w.photographBoth("demo-order-form")
	w.pressEach("#check", "#send")
	w.sees("#to-sign", `^standing_order\.50000\.KRW\.`)
	w.photographBoth("demo-order-sign")
	w.press("#sign")
	w.sees("#result", "^The standing order is set up .* When Every month")
	w.press("#done")
	w.sees("#order-list", "₩50,000 Every month · Rent Next: ")
	w.photographBoth("demo-orders")

	first := w.text("#order-list .next")
	w.press("#order-list .skip")
	drive.Eventually(t, func(c *assert.CollectT) { assert.NotEqual(c, first, w.text("#order-list .next")) })
	w.press("#order-list .pause")
	w.sees("#order-list", "Paused")
	w.press("#order-list .resume")
	w.sees("#order-list", "Next: ")
	w.press("#order-list .cancel")
	w.sees("#no-orders", ".")
	assert.Zero(t, w.debits())
}

func TestAFeeIsShownAndNeverExceededInABrowser(t *testing.T) {
	bank := drive.On(t, testbed.NewBank(t))
	policy := drive.Must(os.ReadFile(bank.PolicyPath()))(t)
	charge := func(fee int) {
		require.NoError(t, os.WriteFile(bank.PolicyPath(), fmt.Appendf(policy, "\nfees: [{rail: internal, fee: %d}]\n", fee), 0o600))
		bank.RestartWith(bank.WriteService)
	}
	charge(500)
	w := openPhone(t, bank.Bank)
	w.payShop("50,000")
	w.sees("#confirm-details", "Fee ₩500$")
	w.pressEach("#send", "#sign", "#done")
	w.sees("#history", "Fee −₩500 ")

	w.payShop("50,000")
	charge(700)
	w.press("#send")
	w.sees("#result-title", "The fee is higher than you were shown")
	w.sees("#balance", "^₩4,949,500$")
}
