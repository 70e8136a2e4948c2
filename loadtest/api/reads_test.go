package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func history(t *testing.T, c *drive.Customer, params readclient.ListTransactionsParams, edits ...readclient.RequestEditorFn) ([]readclient.Entry, *string) {
	t.Helper()
	page := drive.Must(c.Read().ListTransactionsWithResponse(t.Context(), c.AccountID, &params, edits...))(t)
	require.Equal(t, "200", drive.Outcome(page))
	return page.JSON200.Items, page.JSON200.NextCursor
}

func sequenceOf(entries []readclient.Entry, _ *string) (numbers []int64) {
	for _, entry := range entries {
		numbers = append(numbers, entry.SequenceNo)
	}
	return numbers
}

func TestMinVersionReadsYourOwnWrite(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1000), bank.NewCustomer(0)

	for paid := range int64(20) {
		version := sender.Pay(shop, 1).SourceVersion
		balance := sender.Balance(version)
		assert.Equal(t, 999-paid, balance.AvailableBalance)
		assert.Equal(t, version, balance.Version)
	}
	future := &readclient.GetBalanceParams{MinVersion: new(sender.Account().Version + 1)}
	assert.Equal(t, "503 unavailable", drive.Result(sender.Read().GetBalanceWithResponse(t.Context(), sender.AccountID, future)))
}

func TestAccountsAreListedNewestFirst(t *testing.T) {
	bank := setup(t)
	current := bank.NewCustomer(100)
	savings, dollars := current.WithNewAccount("KRW", 200), current.WithNewAccount("USD", 300)
	type row struct {
		number, currency, access string
		balance                  int64
	}

	drive.Eventually(t, func(c *assert.CollectT) {
		var rows []row
		for params := (readclient.ListAccountsParams{Limit: new(2)}); ; {
			page, err := current.Read().ListAccountsWithResponse(t.Context(), &params)
			require.Equal(c, "200", drive.Result(page, err))
			for _, a := range page.JSON200.Items {
				rows = append(rows, row{a.AccountNumber, a.Currency, a.Access, a.AvailableBalance})
			}
			if params.Cursor = page.JSON200.NextCursor; params.Cursor == nil {
				break
			}
		}
		assert.Equal(c, []row{
			{dollars.AccountNumber, "USD", "owner", 300}, {savings.AccountNumber, "KRW", "owner", 200}, {current.AccountNumber, "KRW", "owner", 100},
		}, rows)
	})
}

func TestHistoryShowsEachSideItsCounterparty(t *testing.T) {
	bank := setup(t)
	sender := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 1000, Name: new("보내는분")})[0]
	shop := bank.NewCustomers(sandboxclient.NewCustomers{Name: new("받는분")})[0]
	request := sender.Request(shop.Destination(), 300)
	request.Memo = "점심"
	transfer := drive.TransferIn(sender.Send("key", request))

	entries, _ := history(t, sender, readclient.ListTransactionsParams{})
	require.Len(t, entries, 2)
	want := readclient.Entry{
		SequenceNo: 2, TransferID: transfer.TransferID, Kind: "payment", Direction: "debit", Amount: 300, BalanceAfter: 700,
		Memo: "점심", PostedAt: transfer.UpdatedAt, TransactionID: entries[0].TransactionID,
	}
	assert.Regexp(t, `^txn_`, want.TransactionID)
	want.Counterparty.Name, want.Counterparty.BankCode, want.Counterparty.AccountNumber = "받*분", "097", "********"+shop.AccountNumber[8:]
	assert.Equal(t, want, entries[0])
	assert.Equal(t, "adjustment", entries[1].Kind)
	assert.Zero(t, entries[1].Counterparty)

	entries, _ = history(t, shop, readclient.ListTransactionsParams{})
	want.SequenceNo, want.Direction, want.BalanceAfter = 1, "credit", 300
	want.Counterparty.Name, want.Counterparty.AccountNumber = "보내는분", "********"+sender.AccountNumber[8:]
	assert.Equal(t, []readclient.Entry{want}, entries)
}

func TestNewEntriesDoNotShiftThePagesOfHistory(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1000), bank.NewCustomer(0)
	for range 7 {
		sender.Pay(shop, 1)
	}

	var seen []int64
	for params := (readclient.ListTransactionsParams{Limit: new(3)}); ; sender.Pay(shop, 1) {
		entries, next := history(t, shop, params)
		seen = append(seen, sequenceOf(entries, next)...)
		if params.Cursor = next; next == nil {
			break
		}
	}
	assert.Equal(t, []int64{7, 6, 5, 4, 3, 2, 1}, seen)
}

func TestHistoryIsFilteredByTimesInAnyOffset(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1000), bank.NewCustomer(0)
	at := make([]time.Time, 6) // by sequence number
	for i := 1; i < len(at); i++ {
		at[i] = sender.Pay(shop, 1).UpdatedAt
	}
	between := func(from, to *time.Time) []int64 {
		return sequenceOf(history(t, shop, readclient.ListTransactionsParams{From: from, To: to}))
	}

	for _, hours := range []float64{0, 9, -8, 5.75} {
		zone := time.FixedZone("", int(hours*3600))
		assert.Equal(t, []int64{3, 2}, between(new(at[2].In(zone)), new(at[4].In(zone))), "from is included, and to is not")
	}
	assert.Equal(t, []int64{4, 3}, between(new(at[2].Add(1)), new(at[4].Add(1))), "a nanosecond counts")
	assert.Equal(t, []int64{5, 4}, between(&at[4], nil))
	assert.Equal(t, []int64{1}, between(nil, &at[2]))
	assert.Empty(t, between(new(at[5].Add(time.Hour)), nil))

	// Typed into a shell, the + of an offset is not escaped.
	typed := "from=" + at[5].In(time.FixedZone("", 9*3600)).Format(time.RFC3339Nano)
	assert.Equal(t, []int64{5}, sequenceOf(history(t, shop, readclient.ListTransactionsParams{}, edit(func(r *http.Request) { r.URL.RawQuery = typed }))))
}
