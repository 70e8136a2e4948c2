//go:build browser

package console_test

import (
	"crypto/rand"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestATransactionIsExplainedInABrowser(t *testing.T) {
	s := shared(t)
	api, w := s.Bookkeeper(), s.window()
	w.signIn(s.Operators[drive.Maker].Token)
	search := func(text string) { w.open("/console/search?q=" + url.QueryEscape(text)) }
	fees := drive.NewChartAccount(t, api, "income", "KRW")

	for language, says := range map[string]struct{ posted, reversed, reversal string }{
		"en": {"Posting", "Reversed", "Reversal"},
		"ko": {"기장", "역분개됨", "역분개"},
	} {
		buyer, seller, order := s.named("김구매", 100_000), s.named("Lee Seller", 0), rand.Text()[:8]
		request := drive.Posting("주문 <b>1041</b>", drive.Debit(buyer.AccountID, 55_000),
			drive.Described(drive.Credit(seller.AccountID, 50_000), "Sale of order 1041"), drive.Credit(fees, 5_000))
		request.Metadata = map[string]string{"order": order, "receipt": "https://shop.example/receipts/" + rand.Text() + rand.Text() + rand.Text()}
		posted := drive.Post(t, api, request)

		w.open("/console/transactions?lang=" + language)
		w.photographTwice("transactions-" + language)
		shown := drive.Must(seller.Read().ListTransactionsWithResponse(t.Context(), seller.AccountID, nil))(t).JSON200.Items[0].TransferID
		for _, text := range []string{posted.TransactionID, shown, "order=" + order} {
			search(text)
			assert.Equal(t, says.posted, w.text("#status"), text)
		}
		assert.Equal(t, "주문 <b>1041</b>", w.text("#description"))
		assert.Equal(t, posted.PostedBy, w.text("#posted-by"))
		assert.Regexp(t, "김구매.*55,000.*45,000.*Lee Seller.*Sale of order 1041.*50,000.*5,000", w.text("#legs"))
		assert.Contains(t, w.text("#timeline"), posted.PostedBy)

		reversal := drive.Reverse(t, api, posted.TransactionID, rand.Text()).JSON201
		search(seller.AccountNumber)
		assert.Regexp(t, "Undone.*−.*50,000.*"+says.reversed+`.*\+.*50,000`, w.text("#transactions"))
		w.photographTwice("account-transactions-" + language)
		w.follow(click(`#transactions a[title="` + reversal.TransactionID + `"]`))
		assert.Equal(t, says.reversal, w.text("#status"))
		w.follow(click("#reverses"))
		assert.Equal(t, says.reversed, w.text("#status"))
		assert.Equal(t, reversal.TransactionID, w.text("#reversed-by"))
		w.photographTwice("transaction-" + language)

		w.follow(click("#metadata a"))
		assert.Contains(t, w.text("#filter"), "order="+order)
		assert.Regexp(t, "Undone.*1041", w.text("#transactions"))
		search(fees)
		assert.Contains(t, w.text("#transactions"), "1041")
	}
}
