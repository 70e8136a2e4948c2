package verify_test

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) approve(approval string) {
	s.t.Helper()
	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(s.t.Context(), approval)))
}

func (s scene) resolve(transfer string, outcome opsclient.Outcome) {
	s.t.Helper()
	s.approve(drive.Must(s.Ops(drive.Maker).RequestResolutionWithResponse(s.t.Context(), transfer,
		&opsclient.RequestResolutionParams{IdempotencyKey: rand.Text()}, opsclient.Resolution{Outcome: outcome, Reason: "The statement says so"}))(s.t).JSON202.ApprovalID)
}

func TestCorrectionsAndSettlementsCauseNoFinding(t *testing.T) {
	s := live(t)
	ops, ctx, shop := s.Ops(drive.Maker), t.Context(), s.NewCustomer(0)
	// paidLate returns a transfer of 300 that the network paid after its sender had spent some of their 1,000.
	paidLate := func(spent int64, meanwhile func(*drive.Customer)) (*drive.Customer, string) {
		from := s.NewCustomer(1000)
		transfer := drive.TransferIn(from.Send("key", from.Request(writeclient.Destination{BankCode: "092", AccountNumber: "1100001"}, 300))).TransferID
		s.await(`SELECT NOT EXISTS (SELECT FROM transfers WHERE destination_bank_code = '092' AND status IN ('RESERVED', 'UNKNOWN'))`)
		from.Pay(shop, spent)
		meanwhile(from)
		s.resolve(transfer, opsclient.OutcomePosted)
		return from, transfer
	}
	nothing := func(*drive.Customer) {}
	closeAccount := func(c *drive.Customer) {
		require.Equal(t, "200", drive.Result(ops.CloseAccountWithResponse(ctx, c.AccountID)))
	}

	paidLate(1000, closeAccount)
	closedAfterwards, writtenOff := paidLate(1000, nothing)
	s.approve(drive.Must(ops.RequestWriteOffWithResponse(ctx, "itm"+strings.TrimPrefix(writtenOff, "trf"),
		&opsclient.RequestWriteOffParams{IdempotencyKey: rand.Text()}, opsclient.WriteOff{Reason: "Gone abroad"}))(t).JSON202.ApprovalID)
	closeAccount(closedAfterwards)
	paidLate(950, nothing)
	s.resolve(writtenOff, opsclient.OutcomeReturned)
	_, lent := paidLate(900, nothing)
	s.resolve(lent, opsclient.OutcomeReturned)
	s.approve(drive.Must(ops.RequestReversalWithResponse(ctx, shop.Pay(s.NewCustomer(0), 5).TransferID,
		&opsclient.RequestReversalParams{IdempotencyKey: rand.Text()}, opsclient.Reversal{Reason: "Sent twice"}))(t).JSON202.ApprovalID)
	s.approve(drive.Must(ops.RequestAdjustmentWithResponse(ctx, shop.AccountID, &opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()},
		opsclient.Adjustment{Amount: 5, Direction: new(opsclient.DirectionDebit), Reason: "A fee"}))(t).JSON202.ApprovalID)
	require.Equal(t, "202", drive.Result(ops.CloseDayWithResponse(ctx, time.Now().In(time.FixedZone("Seoul", 9*60*60)).Format(time.DateOnly))))
	s.await(`SELECT count(*) > 0 FROM transfers WHERE rail = 'settlement'`)

	assert.Equal(t, "adjustment advance payment recovery repayment reversal settlement", value[string](s, `SELECT string_agg(DISTINCT kind, ' ') FROM ledger_transactions`))
	s.isSound()
}
