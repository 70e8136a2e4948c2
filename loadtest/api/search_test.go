package api_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

type filter = readclient.ListTransactionsParams

func customerNamed(bank drive.Bank, name string, balance int64) *drive.Customer {
	return bank.NewCustomers(sandboxclient.NewCustomers{Balance: balance, Name: &name})[0]
}

func payWithMemo(from *drive.Customer, to writeclient.Destination, amount int64, memo string) string {
	request := from.Request(to, amount)
	request.Memo = memo
	return drive.TransferIn(from.Send(rand.Text(), request)).TransferID
}

// found follows a search to its last page, and returns the sequence numbers.
func found(t *testing.T, c *drive.Customer, params filter) (numbers []int64) {
	t.Helper()
	for {
		entries, next := history(t, c, params)
		if numbers = append(numbers, sequenceOf(entries, next)...); next == nil {
			return numbers
		}
		params = filter{Cursor: next, Limit: params.Limit}
	}
}

// awaitLines waits until the newest entries read as wanted.
func awaitLines(t *testing.T, c *drive.Customer, want ...string) {
	t.Helper()
	drive.Eventually(t, func(collect *assert.CollectT) {
		page, err := c.Read().ListTransactionsWithResponse(t.Context(), c.AccountID, &filter{Limit: new(len(want))})
		require.Equal(collect, "200", drive.Result(page, err))
		var lines []string
		for _, e := range page.JSON200.Items {
			lines = append(lines, fmt.Sprintf("%s %s %d [%s] returned=%t", e.Kind, e.Direction, e.Amount, e.Counterparty.Name, e.Returned))
		}
		assert.Equal(collect, want, lines)
	})
}

func TestHistoryIsSearchedByTextDirectionAndAmount(t *testing.T) {
	bank := setup(t)
	me, kim, park := customerNamed(bank, "홍길동", 10_000), customerNamed(bank, "김철수", 0), customerNamed(bank, "박영희", 1000)
	payWithMemo(me, kim.Destination(), 500, "March RENT")  // 2
	payWithMemo(park, me.Destination(), 30, "점심 100%")     // 3
	payWithMemo(me, park.Destination(), 700, "rent_april") // 4

	for text, want := range map[string][]int64{
		"ｒｅｎｔ": {4, 2}, norm.NFD.String("점심"): {3}, "%": {3}, "_": {4}, "r_nt": nil, "'; --": nil, " ": {4, 3, 2, 1},
		"영희": {3}, "박영희": {4, 3}, "김철수": {2}, "김영수": {2}, "철": nil, "철수": nil,
	} {
		assert.Equal(t, want, found(t, me, filter{Q: &text, Limit: new(1)}), text)
	}
	debit := new(readclient.ListTransactionsParamsDirectionDebit)
	assert.Equal(t, []int64{4, 2}, found(t, me, filter{Direction: debit, Limit: new(1)}))
	assert.Equal(t, []int64{4}, found(t, me, filter{Direction: debit, Q: new("박영희")}))
	assert.Equal(t, []int64{4, 2}, found(t, me, filter{MinAmount: new(int64(500)), MaxAmount: new(int64(700))}))
	assert.Empty(t, found(t, me, filter{MaxAmount: new(int64(0))}))
	assert.Empty(t, found(t, me, filter{Q: new("rent"), From: new(time.Now().Add(time.Hour))}))

	for query, field := range map[string]string{
		"direction=out": "direction", "min_amount=-1": "min_amount", "min_amount=2&max_amount=1": "max_amount", "q=%00": "q", "q=" + fmt.Sprintf("%0101d", 0): "q",
	} {
		assert.Equal(t, "400 invalid_request "+field,
			drive.Result(me.Read().ListTransactionsWithResponse(t.Context(), me.AccountID, nil, edit(func(r *http.Request) { r.URL.RawQuery = query }))))
	}
	assert.Equal(t, "404 not_found", drive.Result(kim.Read().ListTransactionsWithResponse(t.Context(), me.AccountID, &filter{Q: new("rent")})))
}

func TestAMoveToAPotIsNamedForItsOwnerAlone(t *testing.T) {
	bank := setup(t)
	me, delegate := customerNamed(bank, "홍길동", 1000), bank.NewCustomer(0)
	pot := me.OpenPot("제주 여행")
	me.Pay(pot, 10)
	me.LetView(delegate)
	delegate.AccountID = me.AccountID
	awaitLines(t, delegate, "payment debit 10 [홍길동] returned=false")

	mine, _ := history(t, me, filter{Q: new("제주")})
	require.Len(t, mine, 1)
	assert.Equal(t, []string{"홍길동", pot.AccountID, "제주 여행"}, []string{mine[0].Counterparty.Name, mine[0].Counterparty.AccountID, mine[0].Counterparty.AccountName})
	theirs, _ := history(t, delegate, filter{})
	assert.Empty(t, theirs[0].Counterparty.AccountID+theirs[0].Counterparty.AccountName)
	assert.Empty(t, found(t, delegate, filter{Q: new("제주")}))

	drive.Eventually(t, func(c *assert.CollectT) {
		page, err := me.Read().ListAccountsWithResponse(t.Context(), nil)
		require.Equal(c, "200", drive.Result(page, err))
		newest := page.JSON200.Items[0]
		assert.Equal(c, []any{"097", "제주 여행", true}, []any{newest.BankCode, newest.Name, newest.Pot})
	})
}

func TestHistoryNamesPartiesAtOtherBanksAndMarksReturns(t *testing.T) {
	bank := setup(t)
	me := bank.NewCustomer(1000)
	payWithMemo(me, writeclient.Destination{BankCode: "088", AccountNumber: "110123450006"}, 100, "") // the simulator returns this
	awaitLines(t, me, "reversal credit 100 [시* 고*] returned=true", "payment debit 100 [시* 고*] returned=true")
	assert.Equal(t, []int64{3, 2}, found(t, me, filter{Q: new("시험 고객")}))

	credit := bank.TakeCredit(sandboxclient.NetworkCredit{AccountNumber: me.AccountNumber, Amount: 30, Reference: rand.Text(), BankCode: "088", SenderName: "이몽룡"})
	awaitLines(t, me, "payment credit 30 [이몽룡] returned=false")
	require.Equal(t, "200", drive.Result(bank.Ops(drive.Checker).ApproveWithResponse(t.Context(), bank.AskToSendBack(credit).JSON202.ApprovalID)))
	awaitLines(t, me, "send_back debit 30 [이몽룡] returned=true", "payment credit 30 [이몽룡] returned=true")
	proof := receipt(t, me, credit)
	assert.Equal(t, "이몽룡 088", proof.Sender.Name+" "+proof.Sender.BankCode)
	assert.NotNil(t, proof.ReversedAt)

	batch := me.StartBatch(drive.Line(bank.NewCustomer(0).Destination(), 1))
	bank.AwaitBatch(batch, "done 1/0/0")
	entries, _ := history(t, me, filter{})
	assert.Equal(t, batch, entries[0].BatchID)
}

func TestAFeeIsALineOfItsOwnThatOnlyTheSenderSees(t *testing.T) {
	t.Parallel()
	bank := drive.On(t, testbed.NewBank(t))
	policy := append(drive.Must(os.ReadFile(bank.PolicyPath()))(t), "\nfees: [{rail: internal, fee: 5}, {rail: interbank, fee: 70}]\n"...)
	require.NoError(t, os.WriteFile(bank.PolicyPath(), policy, 0o600))
	bank.RestartWith(bank.WriteService)
	me, shop := bank.NewCustomer(1000), customerNamed(bank, "김철수", 0)
	send := func(to writeclient.Destination) string {
		request := me.Request(to, 100)
		request.MaxFee = 70
		return drive.TransferIn(me.Send(rand.Text(), request)).TransferID
	}

	paid := send(shop.Destination())
	awaitLines(t, me, "fee debit 5 [] returned=false", "payment debit 100 [김*수] returned=false")
	entries, _ := history(t, me, filter{})
	assert.Zero(t, entries[0].Counterparty)
	assert.Equal(t, paid, entries[0].TransferID)
	assert.Equal(t, new(int64(5)), receipt(t, me, paid).Fee)
	assert.Nil(t, receipt(t, shop, paid).Fee)

	returned := send(writeclient.Destination{BankCode: "088", AccountNumber: "110123450006"})
	awaitLines(t, me, "fee_refund credit 70 [] returned=true", "reversal credit 100 [시* 고*] returned=true", "fee debit 70 [] returned=true")
	proof := receipt(t, me, returned)
	assert.Equal(t, "REVERSED 시* 고*", string(proof.Status)+" "+proof.Recipient.Name)
	assert.NotNil(t, proof.ReversedAt)
}

func TestALongHistoryIsSearchedAlikeWithSummariesAndWithout(t *testing.T) {
	t.Parallel()
	bank := drive.On(t, testbed.NewBank(t))
	shop, payer := customerNamed(bank, "김철수", 0), customerNamed(bank, "박영희", 100_000_000)
	require.NoError(t, drive.GrowHistory(t.Context(), bank.Ledger(), shop.AccountID, []string{payer.AccountID}, 50_001))
	search := func() {
		t.Helper()
		for _, n := range []int64{1, 1024, 1025, 30_000, 50_001} { // which include both ends of a block
			assert.Equal(t, []int64{n}, found(t, shop, filter{Q: new(fmt.Sprintf("주문 %d번", n))}))
		}
		assert.Empty(t, found(t, shop, filter{Q: new("환불")}))
	}

	assert.Empty(t, found(t, shop, filter{Q: new("환불")}))
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, drive.Metrics(c, bank.Addresses.ReadMetrics), "\nwonjang_search_summaries_total 47\n")
	})
	search()
	assert.Len(t, found(t, shop, filter{MinAmount: new(int64(1000)), Limit: new(7)}), 50)

	asking := func(form string, from time.Time) string {
		return drive.Result(shop.Read().GetStatementWithResponse(t.Context(), shop.AccountID, &readclient.GetStatementParams{From: &from}, drive.Accept(form)))
	}
	second := drive.Column[time.Time](bank, `SELECT max(posted_at) FROM ledger_entries`)[0]
	assert.Equal(t, "422 statement_too_long", asking("text/csv", second.Add(-time.Hour)))
	assert.Equal(t, "200", asking("application/pdf", second))

	bank.Redis.Kill()
	assert.Equal(t, []int64{1024}, found(t, shop, filter{Q: new("주문 1024번")}))
}
