package recovery

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestEachModeLetsThroughWhatItSays(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	payer, payee := s.NewCustomer(100_000), s.NewCustomer(0)
	paid := payer.Request(payee.Destination(), 10)
	require.Equal(t, "201", drive.Outcome(payer.Send("before", paid)))
	books := s.Bookkeeper()
	accrual := drive.Posting("Accrual", drive.Debit(drive.NewChartAccount(t, books, "expense", "KRW"), 1), drive.Credit(drive.NewChartAccount(t, books, "liability", "KRW"), 1))
	deposit := drive.PlaceHold(t, books, drive.HoldOf(accrual.Legs[0].AccountID, 1))
	escrow := payer.Request(payee.Destination(), 7)
	escrow.ExecuteAt, escrow.Hold = new(time.Now().Add(time.Hour)), new(writeclient.HoldEscrow)
	held := payer.Send("escrow", escrow).JSON202
	release := func() string {
		return drive.Result(payer.Write().ReleaseTransferWithResponse(ctx, held.TransferID, nil))
	}
	require.Equal(t, "202", send(payer, atHangingBank))
	epoch := drive.Column[int64](s.Bank, `SELECT epoch FROM ledger_state`)
	delayed := payer.Request(payee.Destination(), 500)
	delayed.ExecuteAt = new(time.Now().Add(time.Hour))
	overdue := payer.Send("delayed", delayed).JSON202
	leaver := s.NewCustomer(5)
	left := leaver.Request(payee.Destination(), 5)
	left.ExecuteAt = new(time.Now().Add(time.Hour))
	require.Equal(t, "202", drive.Outcome(leaver.Send("left", left)))
	employer, employee := s.NewCustomer(10), s.NewCustomer(0)
	wages := []writeclient.BatchItem{drive.Line(employee.Destination(), 1), drive.Line(atWorkingBank, 1)}
	watched := drive.Must(employer.Device().SignIn(ctx, employer.Write(), "remote_control"))(t)
	batch := employer.WithToken(watched.Token).StartBatch(wages...)

	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameVerify})
	assert.NotEqual(t, epoch, drive.Column[int64](s.Bank, `SELECT epoch FROM ledger_state`))
	assert.Equal(t, notYet, drive.Outcome(payer.Send("before", paid)))
	// All of this falls due while the bank is closed.
	drive.Must(s.Ledger().Exec(ctx, `UPDATE transfers SET execute_at = now(), next_action_at = now() WHERE idempotency_key = 'delayed';
		UPDATE agenda SET due_at = '2000-01-01'; UPDATE jobs SET due_at = '2000-01-01'`))(t)
	_, err := payer.Device().SignIn(ctx, payer.Write())
	require.ErrorContains(t, err, "recovering")
	s.await(notYet, func() string { return s.readBalance(payer) })
	assert.Equal(t, "409 not_verified", s.tryMode(opsclient.ModeChange{Mode: opsclient.ModeNameReadOnly}))
	s.requireSound()
	assert.Equal(t, "409 mode_out_of_order", s.tryMode(opsclient.ModeChange{Mode: opsclient.ModeNameNormal}))

	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameReadOnly})
	drive.Must(payer.Device().SignIn(ctx, payer.Write()))(t)
	s.await("200", func() string { return s.readBalance(payer) })
	assert.Equal(t, "201", drive.Outcome(payer.Send("before", paid)), "a replay")
	assert.Equal(t, notYet, drive.Outcome(payer.Send("during", paid)))
	assert.Equal(t, notYet, release())
	assert.Equal(t, notYet, drive.Result(books.ReleaseHoldWithResponse(t.Context(), deposit.HoldID)))
	assert.Equal(t, notYet, drive.Outcome(drive.TryPost(t, books, "during", accrual)))
	assert.Equal(t, []int{4}, drive.Column[int](s.Bank, `SELECT count(*) FROM agenda WHERE due_at = '2000-01-01'`), "no worker has taken any up")
	assert.Equal(t, []string{"end_stale_work", "erase", "fetch_statements", "periods", "recheck_breaks", "settlement"},
		drive.Column[string](s.Bank, `SELECT name FROM jobs WHERE due_at = '2000-01-01' AND name NOT IN ('seal', 'verify_new', 'cut', 'pack_checkpoints', 'forget_expired', 'forget_addresses') ORDER BY name`))
	assert.Equal(t, "200", drive.Result(payer.Write().CancelTransferWithResponse(ctx, overdue.TransferID, nil)))
	assert.Equal(t, "200", drive.Result(leaver.Write().ListDevicesWithResponse(ctx, nil)))
	assert.Equal(t, "204", drive.Result(leaver.Write().RevokeDeviceWithResponse(ctx, leaver.DeviceID, nil)))
	assert.EqualValues(t, 5, leaver.Account().AvailableBalance, "what the device left waiting has stopped")
	assert.Equal(t, "200", drive.Result(s.Ops(drive.Maker).ApproveBatchWithResponse(ctx, batch)))

	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameSameBank, TransfersPerSecond: 1})
	assert.Empty(t, payer.Send("during", paid).HTTPResponse.Header.Get("Idempotent-Replayed"), "the refusal left the key free")
	s.await("503 overloaded", func() string { return drive.Outcome(payer.Send("before", paid)) })
	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameSameBank, TransfersPerSecond: 1000})
	assert.Equal(t, "201", send(payer, payee.Destination()))
	assert.Equal(t, "200", release())
	assert.Equal(t, "200", drive.Result(books.ReleaseHoldWithResponse(t.Context(), deposit.HoldID)))
	assert.Equal(t, "201", drive.Outcome(drive.TryPost(t, books, "during", accrual)))
	assert.Equal(t, notYet, send(payer, atWorkingBank))
	assert.Equal(t, notYet, drive.Outcome(employer.SendBatch("during", employer.Batch(wages...), "")))
	s.AwaitBatch(batch, "running 1/0/1")
	assert.Equal(t, notYet, drive.Result(payer.Write().CheckRecipientWithResponse(ctx, atWorkingBank)))
	credit := drive.Must(s.SendCredit(ctx, sandboxclient.NetworkCredit{AccountNumber: payee.AccountNumber, Amount: 1000, Reference: "early"}))(t)
	assert.Equal(t, "PDNG", credit.Status)

	institutions := func(open ...string) opsclient.ModeChange {
		return opsclient.ModeChange{Mode: opsclient.ModeNameInstitutions, Open: open}
	}
	assert.Equal(t, "409 mode_out_of_order", s.tryMode(institutions("004", "088")))
	assert.Equal(t, "409 transfers_unsettled", s.tryMode(institutions("003")))
	s.setMode(institutions("088"))
	assert.Contains(t, []string{"201", "202"}, send(payer, atWorkingBank))
	s.AwaitBatch(batch, "done 2/0/0")
	assert.Equal(t, notYet, send(payer, atHangingBank))

	assert.Equal(t, "200", s.tryMode(opsclient.ModeChange{Mode: opsclient.ModeNameNormal, Override: true}))
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.EqualValues(c, 3*10+7+1000, payee.Account().LedgerBalance, "the network sends the credit again")
	})
	audited := drive.Column[string](s.Bank, `SELECT concat_ws(' ', details ->> 'mode', details ->> 'overrode') FROM audit_events
		WHERE action = 'mode.set' AND decision = 'allowed' AND actor_type = 'operator' ORDER BY id`)
	assert.Equal(t, []string{"verify", "read_only", "same_bank", "same_bank", "institutions", `normal ["mode_out_of_order","transfers_unsettled"]`}, audited)
	s.CheckBooks()

	t.Run("a bad change is refused by name", func(t *testing.T) {
		for body, want := range map[string]string{
			`{"mode": "closed", "reason": "x"}`:                                 "mode",
			`{"mode": "verify"}`:                                                "reason",
			`{"mode": "same_bank", "reason": "x"}`:                              "transfers_per_second",
			`{"mode": "same_bank", "reason": "x", "transfers_per_second": -1}`:  "transfers_per_second",
			`{"mode": "institutions", "reason": "x", "open": ["097"]}`:          "open",
			`{"mode": "institutions", "reason": "x", "inquiring": ["Shinhan"]}`: "inquiring",
		} {
			assert.Equal(t, "400 invalid_request "+want, drive.Result(s.Ops(drive.Maker).SetModeWithBodyWithResponse(ctx, "application/json", strings.NewReader(body))))
		}
		assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).SetModeWithResponse(ctx, opsclient.ModeChange{Mode: opsclient.ModeNameVerify, Reason: "x"})))
	})

	// The commits that a restore loses may have paid a batch's lines, or cancelled it.
	interrupted := employer.WithToken(watched.Token).StartBatch(wages...)
	drive.Must(s.Ledger().Exec(ctx, `UPDATE operating_mode SET timeline = 'another'`))(t)
	s.await("200", func() string { return s.tryMode(opsclient.ModeChange{Mode: opsclient.ModeNameNormal, Override: true}) })
	s.AwaitBatch(interrupted, "done 0/2/0 not_processed")
	assert.EqualValues(t, 8, employer.Account().AvailableBalance)
}
