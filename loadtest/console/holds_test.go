//go:build browser

package console_test

import (
	"crypto/rand"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAHoldIsExplainedInABrowser(t *testing.T) {
	s := shared(t)
	api, w := s.Bookkeeper(), s.window()
	w.signIn(s.Operators[drive.Maker].Token)
	chart := ledgerclient.NewChartAccount{Code: "2400-" + rand.Text()[:4], Name: "카드 <i>정산</i> 미지급금", Type: "liability", Currency: "KRW"}
	payable := drive.Must(api.DefineAccountWithResponse(t.Context(), chart))(t).JSON201.AccountID
	var owed int64

	for language, says := range map[string]struct{ open, released, waiting, freed, captured, liabilities string }{
		"en": {"Open", "Released", "70,000 KRW is in the account", "70,000 KRW was not taken", "Capture a hold", "Liabilities"},
		"ko": {"보류 중", "해제됨", "쓸 수 없는 금액은 70,000원", "출금되지 않은 금액은 70,000원", "보류액 출금", "부채"},
	} {
		guest := s.named("김숙박", 500_000)
		wanted := drive.HoldOf(guest.AccountID, 200_000)
		wanted.Description = "호텔 <b>서울</b> deposit"
		h := drive.PlaceHold(t, api, wanted)
		require.Equal(t, "201", drive.Result(drive.Capture(t, api, h, payable, 130_000, true)))
		toHold := click(`main a[href$="` + h.HoldID + `"]`)

		for name, path := range map[string]string{"customer": "customers/" + guest.CustomerID + "?", "account": "transfers?q=" + guest.AccountID + "&", "list": "holds?q=" + guest.AccountID + "&"} {
			w.open("/console/" + path + "lang=" + language)
			assert.Regexp(t, "김숙박.*호텔 <b>서울</b> deposit.*200,000.*70,000", w.text("#holds"), name)
			w.photographTwice("holds-" + name + "-" + language)
		}
		w.follow(toHold)
		assert.Equal(t, []string{says.open, wanted.Description}, []string{w.text("#status"), w.text("#description")})
		assert.Contains(t, w.text("#meaning"), says.waiting)
		assert.Contains(t, w.text("#timeline"), says.captured)
		w.photographTwice("hold-" + language)
		w.follow(click("#captures a"))
		assert.Contains(t, w.text("#legs"), chart.Name)
		w.follow(toHold)

		owed += 130_000
		drive.Eventually(t, func(c *assert.CollectT) { // one that was being added up may be from before
			won := drive.Must(s.Ops(drive.Support).GetTrialBalanceWithResponse(t.Context()))(t).JSON200.Currencies[0]
			assert.True(c, slices.ContainsFunc(won.Lines, func(l opsclient.TrialBalanceLine) bool { return l.Code == chart.Code && l.Credit == owed }))
		})
		w.open("/console/trial-balance")
		assert.Regexp(t, says.liabilities+".*"+chart.Name+" "+chart.Code, w.text("#books-KRW"))
		w.photographTwice("trial-balance-by-type-" + language)
		w.follow(click("#books-KRW tfoot a"))
		w.follow(toHold)

		require.Equal(t, "200", drive.Result(api.ReleaseHoldWithResponse(t.Context(), h.HoldID)))
		w.follow(typeIn("[name=q]", h.HoldID+"\r"))
		assert.Equal(t, says.released, w.text("#status"))
		assert.Contains(t, w.text("#meaning"), says.freed)
	}
}
