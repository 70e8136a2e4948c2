//go:build browser

package demo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const confirming = "^Confirming, do not send again$"

func openPhone(t *testing.T, bank *sandbox.Bank) window {
	t.Helper()
	w := serve(t, bank).open(t, "/")
	w.sees("#balance", "^₩5,000,000$")
	return w
}

func (w window) flip(name, condition string) {
	w.t.Helper()
	w.press("#switch-" + name)
	w.sees("#switch-"+name+" .condition", "^"+condition+"$")
}

func (w window) pressEach(selectors ...string) {
	w.t.Helper()
	for _, selector := range selectors {
		w.press(selector)
	}
}

// payShop fills the form in, and stops at the screen that asks whether to send.
func (w window) payShop(amount string) {
	w.t.Helper()
	w.pressEach("#begin", "#to-shop")
	w.fill("#amount", amount)
	w.press("#check")
	w.sees("#send", ".")
}

func (w window) device(member string) string {
	w.t.Helper()
	return evaluate[string](w, `(await import("/demo/state.js")).state.device.`+member)
}

// debits counts the account's debits in the database, whichever transfer made them.
func (w window) debits() (count int) {
	w.t.Helper()
	number := w.device("account_number")
	require.NoError(w.t, w.Ledger().QueryRow(w.t.Context(), `SELECT count(*) FROM ledger_entries e JOIN accounts a ON a.id = e.account_id
		WHERE a.number = $1 AND e.direction = 'debit'`, number).Scan(&count))
	return count
}

func TestALostReplyAndAReloadInABrowser(t *testing.T) {
	w := openPhone(t, testbed.SharedBank(t))
	w.photograph("demo-home")
	w.flip("reply", "dropped")
	w.press("#begin")
	w.fill("#memo", "Lunch")
	w.photograph("demo-form")
	w.press("#check")
	w.sees("#confirm-details", `To 시\* 고\* Account 092 1100-2200-3456 Memo Lunch Fee Free`)
	w.photograph("demo-confirm")
	w.press("#send")
	w.sees("#to-sign", `^transfer\.50000\.KRW\.092\.110022003456\.`)
	w.photograph("demo-sign")
	assert.Zero(t, w.debits())
	w.press("#sign")

	w.sees("#result-title", confirming)
	w.sees("#evidence dd", `^([4-9]|\d\d) POSTED 1 1$`) // the bank is done, and the phone goes on asking
	w.photograph("demo-confirming")
	w.do(chromedp.Reload())
	w.sees("#result-title", confirming)
	w.sees("#evidence dd", `POSTED 1 1$`)
	assert.Empty(t, w.text("#done"))

	w.flip("reply", "delivered")
	w.sees("#result-title", "^Sent$")
	w.sees("#calls", `201 POSTED replayed.* no reply .*403 step_up_required`)
	w.sees("#calls", `balance\?min_version=[1-9]\d* 200`)
	assert.Len(t, slices.Compact(strings.Fields(w.text("#calls .key"))), 1, "every try has the same key")
	w.sees("#balance", "^₩4,950,000$")
	w.photograph("demo-sent")
	assert.Equal(t, 1, w.debits())

	w.do(chromedp.Reload())
	w.sees("#history .debit", "−₩50,000 .* Lunch ₩4,950,000$")
}

func TestASilentNetworkInKoreanInABrowser(t *testing.T) {
	w := openPhone(t, testbed.NewBank(t))
	w.press("#language")
	w.flip("network", "무응답")
	w.pressEach("#begin", "#check", "#send", "#sign")
	w.sees("#calls", "20[02] UNKNOWN")
	w.sees("#result-title", "^결과 확인 중$")
	w.sees("#account", "4,950,000원 50,000원 보류 중")
	w.sees("#evidence dd", "UNKNOWN 0 1$")
	w.photograph("demo-unknown-ko")

	w.do(chromedp.Reload())
	w.sees("#calls", "202 UNKNOWN 재응답")
	w.sees("#switch-network .condition", "무응답")
	w.flip("network", "정상")
	w.sees("#result-title", "^이체 완료$")
	w.sees("#evidence dd", "POSTED 1 1$")
	w.press("#language")
	w.sees("#result-title", "^Sent$")

	assert.Equal(t, 1, w.debits())
	payments := drive.Must(w.NetworkPayments(t.Context()))(t)
	require.Len(t, payments, 1)
	assert.Equal(t, 1, payments[0].TimesReceived)
}

func TestStoppedPartsInABrowser(t *testing.T) {
	w := openPhone(t, testbed.NewBank(t))
	w.pressEach("#begin", "#to-shop", "#check", "#send", "#sign", "#done")
	for _, each := range []struct {
		part    *sandbox.Part
		balance string
	}{{w.Redis, "₩4,900,000"}, {w.Broker, "₩4,850,000"}} {
		w.sees("#source", "from Redis")
		w.flip(each.part.Name, "stopped")
		_, pid := each.part.Status()
		assert.Zero(t, pid)
		w.payShop("50,000")
		w.press("#send") // the shop is known by now, so there is no step-up
		w.sees("#result-title", "^Sent$")
		w.sees("#account", each.balance+" as of .* from the ledger")
		w.sees("#evidence dd", "POSTED 1 same bank$")
		w.press("#done")
		w.flip(each.part.Name, "running")
	}
	assert.Equal(t, 3, w.debits())

	w.Redis.Pause()
	w.sees("#switch-redis[aria-checked=true] .condition", "paused")
	w.flip("redis", "running")

	w.ReadService.Kill()
	w.sees("#account", "₩4,850,000 as of .* May be out of date")
	w.sees("#notice", "The bank is not answering")
	w.do(chromedp.Reload())
	w.sees("#phone", "^The bank is not answering.* Your balance and history cannot be read just now")
	w.photograph("demo-down")
	w.payShop("50,000")
	w.WriteService.Kill()
	w.press("#send")
	w.sees("#calls", "503 unavailable")
	w.sees("#result-title", confirming)
	w.photograph("demo-outage")
	require.NoError(t, w.WriteService.Start(t.Context()))
	require.NoError(t, w.ReadService.Start(t.Context()))
	w.sees("#result-title", "^Sent$")
	w.sees("#account", "₩4,800,000 as of .* from ")
	w.sees("#notice", "^$")
	assert.Equal(t, 4, w.debits())
}
