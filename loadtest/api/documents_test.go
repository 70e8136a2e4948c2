package api_test

import (
	"bytes"
	"crypto/rand"
	"encoding/csv"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func receipt(t *testing.T, c *drive.Customer, transfer string) readclient.Receipt {
	t.Helper()
	reply := drive.Must(c.Read().GetReceiptWithResponse(t.Context(), transfer, nil))(t)
	require.Equal(t, "200", drive.Outcome(reply))
	return *reply.JSON200
}

func statement(t *testing.T, c *drive.Customer, from, to *time.Time) readclient.Statement {
	t.Helper()
	reply := drive.Must(c.Read().GetStatementWithResponse(t.Context(), c.AccountID, &readclient.GetStatementParams{From: from, To: to}))(t)
	require.Equal(t, "200", drive.Outcome(reply))
	balance := reply.JSON200.OpeningBalance
	for _, e := range reply.JSON200.Items {
		balance += map[readclient.EntryDirection]int64{"credit": e.Amount, "debit": -e.Amount}[e.Direction]
		require.Equal(t, e.BalanceAfter, balance)
	}
	require.Equal(t, reply.JSON200.ClosingBalance, balance)
	return *reply.JSON200
}

func TestEachSideGetsItsOwnReceipt(t *testing.T) {
	bank := setup(t)
	sender, shop, other := customerNamed(bank, "홍길동", 1000), customerNamed(bank, "김철수", 0), bank.NewCustomer(0)
	paid := payWithMemo(sender, shop.Destination(), 300, "점심")
	ask := func(c *drive.Customer, transfer string) string {
		return drive.Result(c.Read().GetReceiptWithResponse(t.Context(), transfer, nil))
	}
	party := func(name, number string) readclient.Party {
		return readclient.Party{Name: name, BankCode: "097", AccountNumber: number}
	}

	got := receipt(t, sender, paid)
	assert.Equal(t, readclient.Receipt{
		TransferID: paid, Status: "POSTED", Side: "sender", Amount: 300, Fee: new(int64(0)), Currency: "KRW", Memo: "점심", TimeZone: "Asia/Seoul",
		Sender: party("홍길동", sender.AccountNumber), Recipient: party("김*수", "********"+shop.AccountNumber[8:]), PostedAt: got.PostedAt, AsOf: got.AsOf,
	}, got)
	assert.Equal(t, "+09:00", got.PostedAt.Format("-07:00"))
	got = receipt(t, shop, paid)
	assert.Equal(t, []readclient.Party{party("홍길동", "********"+sender.AccountNumber[8:]), party("김철수", shop.AccountNumber)}, []readclient.Party{got.Sender, got.Recipient})

	for _, transfer := range []string{paid, id.New[id.Transfer]().String(), "nonsense"} {
		assert.Equal(t, "404 not_found", ask(other, transfer))
	}
	revoke := shop.LetView(other)
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, "200", ask(other, paid)) })
	assert.EqualValues(t, "recipient", receipt(t, other, paid).Side)
	revoke()
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, "404 not_found", ask(other, paid)) })

	later := sender.Request(shop.Destination(), 1)
	later.ExecuteAt = new(time.Now().Add(time.Hour))
	waiting := drive.TransferIn(sender.Send("later", later)).TransferID
	assert.Equal(t, "409 not_posted", ask(sender, waiting))
	assert.Equal(t, "404 not_found", ask(shop, waiting))

	file := drive.Must(sender.Read().GetReceiptWithResponse(t.Context(), paid, &readclient.GetReceiptParams{AcceptLanguage: new("en-US")}, drive.Accept("application/pdf")))(t)
	assert.True(t, bytes.HasPrefix(file.Body, []byte("%PDF-")))
	assert.Equal(t, "en", file.HTTPResponse.Header.Get("Content-Language"))
	assert.Equal(t, "406 not_acceptable", drive.Result(sender.Read().GetReceiptWithResponse(t.Context(), paid, nil, drive.Accept("text/csv"))))
}

func TestAStatementCoversExactlyItsPeriod(t *testing.T) {
	bank := setup(t)
	me, shop := customerNamed(bank, "홍길동", 1000), bank.NewCustomer(0)
	first, second := me.Pay(shop, 100).UpdatedAt, me.Pay(shop, 20).UpdatedAt
	payWithMemo(me, shop.Destination(), 3, "=1+1")
	figures := func(from, to *time.Time) []int64 {
		s := statement(t, me, from, to)
		assert.False(t, s.To.Before(s.From))
		return []int64{s.OpeningBalance, int64(len(s.Items)), s.ClosingBalance}
	}

	assert.Equal(t, []int64{0, 4, 877}, figures(nil, nil))
	assert.Equal(t, []int64{1000, 1, 900}, figures(&first, &second))
	assert.Equal(t, []int64{900, 0, 900}, figures(&second, &second))
	assert.Equal(t, []int64{877, 0, 877}, figures(new(second.Add(time.Hour)), nil))
	assert.Equal(t, []int64{0, 0, 0}, figures(nil, new(time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC))))
	assert.Equal(t, []int64{0, 4, 877}, figures(new(time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)), new(time.Date(9999, 12, 31, 23, 0, 0, 0, time.UTC))))
	whole := statement(t, me, nil, nil)
	assert.Equal(t, []any{"홍길동", me.AccountNumber, "+09:00", false}, []any{whole.HolderName, whole.AccountNumber, whole.Items[0].PostedAt.Format("-07:00"), whole.Final})
	me.BalanceAt(second) // which waits until that time is final
	assert.True(t, statement(t, me, &first, &second).Final)

	as := func(form string) *readclient.GetStatementReply {
		return drive.Must(me.Read().GetStatementWithResponse(t.Context(), me.AccountID, nil, drive.Accept(form)))(t)
	}
	sheet, marked := bytes.CutPrefix(as("text/csv").Body, []byte("\uFEFF"))
	assert.True(t, marked)
	rows := drive.Must(csv.NewReader(bytes.NewReader(sheet)).ReadAll())(t)
	require.Len(t, rows, 5)
	assert.Equal(t, []string{"이체", "3", "877", "'=1+1"}, []string{rows[4][2], rows[4][3], rows[4][5], rows[4][10]})
	assert.Equal(t, "application/pdf", as("text/csv;q=0.5, application/pdf").HTTPResponse.Header.Get("Content-Type"))
	assert.NotNil(t, as("*/*").JSON200)
	assert.Equal(t, "404 not_found", drive.Result(shop.Read().GetStatementWithResponse(t.Context(), me.AccountID, nil)))
}

func TestAStatementAddsUpUnderTraffic(t *testing.T) {
	bank := setup(t)
	me, friend := bank.NewCustomer(1000), bank.NewCustomer(1000)
	var paying sync.WaitGroup
	for _, pair := range [][2]*drive.Customer{{me, friend}, {friend, me}} {
		paying.Go(func() {
			for amount := range int64(30) {
				if reply, err := pair[0].TrySend(rand.Text(), pair[0].Request(pair[1].Destination(), amount+1)); assert.NoError(t, err) {
					assert.Equal(t, http.StatusCreated, reply.StatusCode())
				}
			}
		})
	}
	for range 30 {
		statement(t, me, nil, nil)
	}
	paying.Wait()
	assert.Len(t, statement(t, me, nil, nil).Items, 61)
}
