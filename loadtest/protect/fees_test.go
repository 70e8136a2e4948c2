package protect_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/books"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

const feeSchedule = `
fees:
  - {rail: interbank, amount_to: 1000, fee: 50, free_each_month: 1}
  - {rail: interbank, fee: 70}
  - {rail: internal, amount_from: 1000, fee: 5}
`

func TestAFeeIsQuotedHeldPostedAndGivenBack(t *testing.T) {
	s := own(t)
	ctx := t.Context()
	require.NoError(t, os.WriteFile(s.PolicyPath(), append(drive.Must(os.ReadFile(s.PolicyPath()))(t), feeSchedule...), 0o600))
	s.RestartWith(s.WriteService)
	from, to := s.NewCustomer(100_000), s.NewCustomer(0)
	pot := from.OpenPot("Savings")
	other := func(lastDigits string) writeclient.Destination {
		return writeclient.Destination{BankCode: "088", AccountNumber: "11012345" + lastDigits}
	}
	request := func(to writeclient.Destination, amount, maxFee int64) writeclient.TransferRequest {
		wanted := from.Request(to, amount)
		wanted.MaxFee = maxFee
		return wanted
	}
	send := func(wanted writeclient.TransferRequest) *writeclient.Transfer {
		return drive.TransferIn(from.Send(rand.Text(), wanted))
	}
	quote := func(to writeclient.Destination, amount int64) writeclient.Quote {
		return *drive.Must(from.Write().CreateQuoteWithResponse(ctx, from.Request(to, amount)))(t).JSON200
	}
	left := int64(100_000)
	spent := func(amount int64, what string) {
		t.Helper()
		left -= amount
		account := from.Account()
		require.Equal(t, [2]int64{left, left}, [2]int64{account.LedgerBalance, account.AvailableBalance}, what)
	}

	assert.Equal(t, writeclient.Quote{Fee: 5, Currency: "KRW"}, quote(to.Destination(), 1000))
	assert.Zero(t, quote(pot.Destination(), 1000).Fee)
	assert.Equal(t, "422 fee_exceeds_max", s.try(from, to.Destination(), 1000), "an app that has shown no fee is charged none")
	assert.Equal(t, "422 fee_exceeds_max", drive.Outcome(from.Send("low", request(to.Destination(), 1000, 4))))
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(from.Send("low", request(to.Destination(), 1000, 5))))
	assert.Equal(t, "422 insufficient_funds", drive.Outcome(from.Send("all", request(to.Destination(), 99_996, 5))))
	paid := send(request(to.Destination(), 1000, 900))
	assert.EqualValues(t, 5, paid.Fee)
	spent(1005, "the fee is the schedule's, and not max_fee")
	assert.EqualValues(t, 1000, from.UsedToday())
	assert.Zero(t, drive.Must(to.Write().GetTransferWithResponse(ctx, paid.TransferID, nil))(t).JSON200.Fee)
	assert.Equal(t, []string{"payment 1000", "fee 5"}, drive.Column[string](s.Bank, `SELECT x.kind || ' ' || e.amount FROM ledger_entries e
		JOIN ledger_transactions x ON x.id = e.transaction_id WHERE e.account_id = $1 AND e.direction = 'debit' ORDER BY e.sequence_no`, drive.Must(id.Parse[id.Account](from.AccountID))(t)))

	asked := drive.Must(s.Ops(drive.Maker).RequestReversalWithResponse(ctx, paid.TransferID, &opsclient.RequestReversalParams{IdempotencyKey: "undo"}, opsclient.RequestReversalJSONRequestBody{Reason: "a mistake"}))(t)
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, asked.JSON202.ApprovalID)))
	spent(-1005, "a reversal")
	forStaff := drive.Must(s.Ops(drive.Support).GetTransferWithResponse(ctx, paid.TransferID))(t).JSON200
	assert.EqualValues(t, 5, forStaff.Fee)
	assert.True(t, forStaff.FeeGivenBack)

	later := request(to.Destination(), 1000, 5)
	later.ExecuteAt = new(time.Now().Add(time.Hour))
	held := send(later)
	assert.Equal(t, left-1005, from.Account().AvailableBalance)
	assert.Zero(t, drive.Must(from.Write().CancelTransferWithResponse(ctx, held.TransferID, nil))(t).JSON200.Fee)
	spent(0, "a cancellation")

	// The month has one free transfer, which a failure does not use up.
	assert.Equal(t, writeclient.Quote{Currency: "KRW", Waived: true, FreeLeft: new(0), UsualFee: new(int64(50))}, quote(elsewhere, 1000))
	s.becomes(from, send(request(other("0001"), 1000, 0)).TransferID, "FAILED rail_rejected")
	s.becomes(from, send(request(elsewhere, 1000, 0)).TransferID, "POSTED")
	spent(1000, "a free transfer")
	assert.EqualValues(t, 50, quote(elsewhere, 1000).Fee)
	charged := send(request(elsewhere, 1000, 50)).TransferID
	s.becomes(from, charged, "POSTED")
	spent(1050, "the next")
	drive.Eventually(t, func(c *assert.CollectT) {
		told := s.Inbox.Read("", charged).Items
		require.Len(c, told, 1)
		assert.EqualValues(c, 50, told[0].Data.Fee)
	})
	s.becomes(from, send(request(other("0001"), 2000, 70)).TransferID, "FAILED rail_rejected")
	s.becomes(from, send(request(other("0006"), 2000, 70)).TransferID, "REVERSED")
	spent(0, "a rejection and a return")

	// Neither a batch nor a standing order is a way round the fees, or pays more than was agreed.
	wages := from.Batch(drive.Line(to.Destination(), 1000), drive.Line(elsewhere, 2000), drive.Line(to.Destination(), 1))
	wages.MaxFee = 69
	assert.Equal(t, "422 fee_exceeds_max", drive.Outcome(from.SendBatch("low", wages, "")))
	wages.MaxFee = 70
	s.AwaitBatch(from.SendBatch("wages", wages, "").JSON202.BatchID, "done 3/0/0")
	spent(3076, "a batch")
	rent := from.Order(elsewhere, 2000, 2*time.Second, "")
	assert.Equal(t, "422 fee_exceeds_max", drive.Outcome(from.SendOrder("low", rent, "")))
	rent.MaxFee = 70
	from.AwaitOrder(from.PlaceOrder(rent), "finished: POSTED")
	spent(2070, "a standing order")

	// A delegate's cap bounds all that they can cost the owner.
	delegate := s.NewCustomer(0)
	require.Equal(t, "201", drive.Result(from.Write().GrantDelegationWithResponse(ctx, from.AccountID, nil, writeclient.Terms{CustomerID: delegate.CustomerID, Access: "send", DailyCap: 101})))
	s.becomes(delegate, drive.TransferIn(delegate.Send("rejected", request(other("0001"), 1, 50))).TransferID, "FAILED rail_rejected")
	s.becomes(delegate, drive.TransferIn(delegate.Send("first", request(elsewhere, 1, 50))).TransferID, "POSTED")
	assert.Equal(t, "422 limit_exceeded", drive.Outcome(delegate.Send("second", request(elsewhere, 1, 50))))
	oneMore := from.Batch(drive.Line(elsewhere, 1))
	oneMore.MaxFee = 50
	assert.Equal(t, "422 limit_exceeded", drive.Outcome(delegate.SendBatch("third", oneMore, "")))
	spent(51, "a delegate's transfer")

	assert.Equal(t, []int64{50 + 75 + 70 + 50}, drive.Column[int64](s.Bank, `SELECT sum(ledger_balance)::bigint FROM accounts WHERE number LIKE 'fee_income_%'`))
	s.CheckBooks()
	report, err := s.Command(ctx, sandbox.WriteProgram, "verify").CombinedOutput()
	require.NoError(t, err, "%s", report)
	drive.Must(s.Ledger().Exec(ctx, `UPDATE transfers SET fee = 4 WHERE fee = 5 AND status = 'POSTED'`))(t)
	report, _ = s.Command(ctx, sandbox.WriteProgram, "verify").CombinedOutput()
	assert.Contains(t, string(report), "should move 4 KRW")
	drive.Must(s.Ledger().Exec(ctx, `UPDATE customers SET free_used = 0; UPDATE transfers SET standing_order_id = NULL WHERE standing_order_id IS NOT NULL`))(t)
	faults := fmt.Sprint(drive.Must(books.Faults(ctx, s.Ledger()))(t))
	for _, fault := range []string{"fee income in KRW", "has used 0 free transfers, and made 1", "the runs of its standing order"} {
		assert.Contains(t, faults, fault)
	}
}
