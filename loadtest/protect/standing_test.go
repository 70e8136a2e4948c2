package protect_test

import (
	"context"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const day = 24 * time.Hour

func withKey(key string) writeclient.RequestEditorFn {
	return func(_ context.Context, r *http.Request) error {
		r.Header.Set("Idempotency-Key", key)
		return nil
	}
}

func TestAStandingOrderIsSignedOnceHoldsNothingAndIsJudgedOnTheDay(t *testing.T) {
	s := shared(t)
	tenant, landlord, ctx := s.ordinary(10_000), s.NewCustomer(0), t.Context()
	require.Equal(t, "201", drive.Outcome(s.stepUp(tenant, tenant.Request(landlord.Destination(), 1000))))

	rent := tenant.Order(landlord.Destination(), 4000, time.Hour, "FREQ=DAILY;COUNT=3")
	asked := tenant.SendOrder("rent", rent, "")
	require.Equal(t, "403 step_up_required", drive.Outcome(asked), "although the landlord is known, and the amount is small")
	assert.True(t, strings.HasPrefix(asked.ApplicationProblemJSON403.ToSign, "standing_order.4000.KRW.097."+landlord.AccountNumber+"."))
	signature := drive.Must(tenant.Device().Sign(asked.ApplicationProblemJSON403.ToSign))(t)
	longer := rent
	longer.Rrule = "FREQ=DAILY"
	assert.Equal(t, "403 step_up_required", drive.Outcome(tenant.SendOrder("rent", longer, signature)), "the signature binds the rule")
	placed := tenant.SendOrder("rent", rent, signature)
	require.Equal(t, "201", drive.Outcome(placed))
	order := placed.JSON201.StandingOrderID
	assert.WithinDuration(t, rent.StartsAt, *placed.JSON201.NextRunAt, time.Microsecond)
	assert.Equal(t, order, tenant.SendOrder("rent", rent, "").JSON201.StandingOrderID)
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(tenant.SendOrder("rent", longer, "")))
	assert.Equal(t, [3]int64{9000, 9000, 1000}, money(tenant))
	assert.Equal(t, "404 not_found", drive.Result(landlord.Write().GetStandingOrderWithResponse(ctx, order)))
	assert.Equal(t, "404 not_found", drive.Result(landlord.Write().CancelStandingOrderWithResponse(ctx, order)))

	// Two days pass with the bank down. Only the payment of the day on which it comes back is made.
	s.MoveOrderBack(order, 2*day+2*time.Hour)
	runs := tenant.AwaitOrder(order, "finished: FAILED missed, FAILED missed, POSTED")
	assert.Equal(t, [3]int64{5000, 5000, 5000}, money(tenant))
	paid := drive.Must(tenant.Write().GetTransferWithResponse(ctx, runs[0].TransferID, nil))(t).JSON200
	assert.Equal(t, order, paid.StandingOrderID)
	assert.Equal(t, "409 order_ended", drive.Result(tenant.Write().CancelStandingOrderWithResponse(ctx, order)))

	late := tenant.PlaceOrder(tenant.Order(landlord.Destination(), 100, time.Hour, ""))
	s.MoveOrderBack(late, 2*day)
	tenant.AwaitOrder(late, "finished: FAILED missed")

	capped := tenant.PlaceOrder(tenant.Order(elsewhere, 3000, time.Hour, ""))
	require.Equal(t, "200", drive.Result(tenant.Write().LowerLimitsWithResponse(ctx, writeclient.LimitChange{PerTransfer: new(int64(2000))})))
	abroad := tenant.PlaceOrder(tenant.Order(elsewhere, 2000, time.Hour, ""))
	s.MoveOrderBack(capped, time.Hour)
	s.MoveOrderBack(abroad, time.Hour)
	assert.Equal(t, "1회 이체 한도 초과", tenant.AwaitOrder(capped, "finished: FAILED limit_exceeded")[0].Message)
	tenant.AwaitOrder(abroad, "finished: POSTED")
	assert.EqualValues(t, 3000, tenant.Account().LedgerBalance)
}

func TestAStandingOrderThatCouldNotBePaidIsRefusedAndKeepsNoKey(t *testing.T) {
	s := shared(t)
	from, to, delegate := s.ordinary(10), s.NewCustomer(0), s.NewCustomer(0)
	for want, request := range map[string]writeclient.StandingOrderRequest{
		"400 invalid_request starts_at": from.Order(to.Destination(), 1, -time.Second, ""),
		"400 invalid_request rrule":     from.Order(to.Destination(), 1, time.Hour, "FREQ=MINUTELY"),
		"403 risk_blocked":              from.Order(to.Destination(), 10_000_000, time.Hour, ""),
		"404 not_found":                 to.Order(from.Destination(), 1, time.Hour, ""),
	} {
		assert.Equal(t, want, drive.Outcome(from.SendOrder("one", request, "")))
	}
	assert.Equal(t, "422 recipient_not_found", drive.Outcome(to.SendOrder("one", to.Order(writeclient.Destination{BankCode: "097", AccountNumber: "1"}, 1, time.Hour, ""), "")))
	assert.Equal(t, "201", drive.Outcome(to.SendOrder("one", to.Order(from.Destination(), 1, time.Hour, ""), "")))

	granted := drive.Must(to.Write().GrantDelegationWithResponse(t.Context(), to.AccountID, nil, writeclient.Terms{CustomerID: delegate.CustomerID, Access: "send", DailyCap: 5}))(t)
	require.Equal(t, "201", drive.Outcome(granted))
	assert.Equal(t, "403 forbidden", drive.Outcome(delegate.SendOrder("one", to.Order(from.Destination(), 1, time.Hour, ""), "")))
}

func TestAStandingOrderIsSkippedPausedAndCancelled(t *testing.T) {
	s := shared(t)
	from, to, ctx := s.ordinary(100), s.NewCustomer(0), t.Context()
	request := from.Order(to.Destination(), 1, time.Hour, "FREQ=DAILY")
	order, api := from.PlaceOrder(request), from.Write()
	daysAhead := func(o *writeclient.StandingOrder) int { return int(o.NextRunAt.Sub(request.StartsAt).Round(day) / day) }

	for range 2 {
		assert.Equal(t, 1, daysAhead(drive.Must(api.SkipStandingOrderWithResponse(ctx, order, writeclient.Skip{}, withKey("skip")))(t).JSON200))
	}
	second := writeclient.Skip{DueAt: new(request.StartsAt.Add(day).Truncate(time.Microsecond))}
	for range 2 {
		assert.Equal(t, 2, daysAhead(drive.Must(api.SkipStandingOrderWithResponse(ctx, order, second))(t).JSON200))
	}
	assert.Equal(t, "409 not_skippable", drive.Result(api.SkipStandingOrderWithResponse(ctx, order, writeclient.Skip{DueAt: new(time.Now())})))

	assert.Nil(t, drive.Must(api.PauseStandingOrderWithResponse(ctx, order))(t).JSON200.NextRunAt)
	s.MoveOrderBack(order, 5*day+2*time.Hour)
	resumed := drive.Must(api.ResumeStandingOrderWithResponse(ctx, order, nil))(t)
	require.Equal(t, "200", drive.Outcome(resumed), "what the customer has paused needs no new signature")
	assert.True(t, resumed.JSON200.NextRunAt.After(time.Now()))

	for range 2 {
		assert.Equal(t, "200", drive.Result(api.CancelStandingOrderWithResponse(ctx, order)))
	}
	from.AwaitOrder(order, "cancelled customer: SKIPPED, SKIPPED, SKIPPED")
	assert.Equal(t, "409 order_ended", drive.Result(api.ResumeStandingOrderWithResponse(ctx, order, nil)))
	assert.Empty(t, drive.Must(api.ListStandingOrdersWithResponse(ctx, &writeclient.ListStandingOrdersParams{Status: new(writeclient.StandingOrderStatus("active"))}))(t).JSON200.Items)
	assert.EqualValues(t, 100, from.Account().LedgerBalance)
}

func TestRevokingADevicePausesItsStandingOrdersUntilAnotherSigns(t *testing.T) {
	s := shared(t)
	lost, to, ctx := s.ordinary(100), s.NewCustomer(0), t.Context()
	order := lost.PlaceOrder(lost.Order(to.Destination(), 7, time.Hour, "FREQ=WEEKLY"))
	device, kept := s.otherDevice(lost)
	require.Equal(t, "204", drive.Result(lost.Write().RevokeDeviceWithResponse(ctx, lost.DeviceID, nil)))
	kept.AwaitOrder(order, "paused device_revoked")
	require.Equal(t, "200", drive.Result(kept.Write().PauseStandingOrderWithResponse(ctx, order)), "which must not turn it into the customer's own pause")

	asked := drive.Must(kept.Write().ResumeStandingOrderWithResponse(ctx, order, nil))(t)
	require.Equal(t, "403 step_up_required", drive.Outcome(asked))
	signed := &writeclient.ResumeStandingOrderParams{TransferSignature: new(drive.Must(device.Sign(asked.ApplicationProblemJSON403.ToSign))(t))}
	assert.Equal(t, device.ID, drive.Must(kept.Write().ResumeStandingOrderWithResponse(ctx, order, signed))(t).JSON200.DeviceID)
	s.MoveOrderBack(order, time.Hour)
	kept.AwaitOrder(order, "active: POSTED")
	assert.EqualValues(t, 7, to.Account().LedgerBalance)
}

func TestStandingOrdersArePaidOnceThroughAKillAndTriedAgainWhenShort(t *testing.T) {
	s := own(t)
	ctx := t.Context()
	policy := append(drive.Must(os.ReadFile(s.PolicyPath()))(t), "retry_short_orders_every: 1s\n"...)
	require.NoError(t, os.WriteFile(s.PolicyPath(), policy, 0o600))
	s.RestartWith(s.WriteService)
	from, to, poor, unlucky := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(5), s.NewCustomer(5)

	// The service dies while a commit that has decided them waits to write, and two workers go on from there.
	rival := drive.Must(s.Ledger().Begin(ctx))(t)
	drive.Must(rival.Exec(ctx, `LOCK TABLE standing_runs IN SHARE MODE`))(t)
	payers, payees := s.NewCustomers(sandboxclient.NewCustomers{Balance: 100, Count: new(10)}), s.NewCustomers(sandboxclient.NewCustomers{Count: new(10)})
	var orders []string
	for i, payer := range payers {
		orders = append(orders, payer.PlaceOrder(payer.Order(payees[i].Destination(), 10, 2*time.Second, "")))
	}
	ledger := s.Ledger()
	drive.Eventually(t, func(c *assert.CollectT) {
		var waiting bool
		require.NoError(c, ledger.QueryRow(ctx, `SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND application_name = 'write-service batches'`).Scan(&waiting))
		assert.True(c, waiting)
	})
	s.WriteService.Kill()
	require.NoError(t, rival.Rollback(ctx))
	drive.Must(s.AddService(ctx, sandbox.WriteProgram, "--roles", "worker"))(t)
	require.NoError(t, s.WriteService.Start(ctx))
	for i, order := range orders {
		payers[i].AwaitOrder(order, "finished: POSTED")
		assert.EqualValues(t, 10, payees[i].Account().LedgerBalance)
	}

	// A short balance is told of once, however often it is looked at, and is paid when the money comes.
	short := poor.PlaceOrder(poor.Order(to.Destination(), 10, 2*time.Second, ""))
	first := poor.AwaitOrder(short, "active: FAILED insufficient_funds")[0]
	assert.Equal(t, "잔액 부족, 당일 중 다시 시도", first.Message)
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.True(c, poor.AwaitOrder(short, "active: FAILED insufficient_funds")[0].RetryAt.After(*first.RetryAt))
		told := s.Inbox.Read("", first.TransferID).Items
		require.Len(c, told, 1)
		assert.Equal(c, []any{"transfer.failed", short, true}, []any{told[0].Type, told[0].Data.StandingOrderID, told[0].Data.WillRetry})
	})
	toTell := func() string {
		return drive.Must(s.Ops(drive.Support).GetTransferWithResponse(ctx, first.TransferID))(t).JSON200.Tell[0].En
	}
	assert.Contains(t, toTell(), "We will look at the balance again")
	from.Pay(poor, 5)
	poor.AwaitOrder(short, "finished: POSTED")
	assert.Contains(t, toTell(), "went as another transfer")
	assert.Len(t, drive.Must(poor.Write().ListTransfersWithResponse(ctx, nil))(t).JSON200.Items, 2)

	// One that stays short gives up before the next falls due.
	never := unlucky.PlaceOrder(unlucky.Order(to.Destination(), 10, 2*time.Second, "FREQ=SECONDLY;INTERVAL=4;COUNT=2"))
	drive.Eventually(t, func(c *assert.CollectT) {
		runs := drive.Must(unlucky.Write().ListStandingOrderRunsWithResponse(ctx, never, nil))(t).JSON200.Items
		require.Len(c, runs, 2)
		assert.Equal(c, "FAILED", runs[1].Status)
		assert.Nil(c, runs[1].RetryAt)
	})
	s.CheckBooks()

	// Verification holds each order to its audit record, and each payment to its order.
	verify := func() string {
		report, _ := s.Command(ctx, sandbox.WriteProgram, "verify").CombinedOutput()
		return string(report)
	}
	assert.NotContains(t, verify(), "sto_")
	drive.Must(ledger.Exec(ctx, `UPDATE standing_orders SET amount = 11 WHERE id = (SELECT id FROM standing_orders ORDER BY id LIMIT 1)`))(t)
	report := verify()
	assert.Contains(t, report, "its terms are not those of its audit record")
	assert.Contains(t, report, "is not a transfer on its terms")

	// Commits that a restore has lost may have paid another bank. What they paid within this one was lost with them.
	setMode := func(mode opsclient.ModeName) {
		require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).SetModeWithResponse(ctx, opsclient.ModeChange{Mode: mode, Reason: "a restore", Override: true})))
	}
	inside, outside := from.PlaceOrder(from.Order(to.Destination(), 1, time.Hour, "")), from.PlaceOrder(from.Order(elsewhere, 1, time.Hour, ""))
	setMode(opsclient.ModeNameReadOnly)
	s.MoveOrderBack(inside, time.Hour)
	s.MoveOrderBack(outside, time.Hour)
	setMode(opsclient.ModeNameVerify)
	setMode(opsclient.ModeNameNormal)
	from.AwaitOrder(inside, "finished: POSTED")
	withheld := s.inEnglish(from, from.AwaitOrder(outside, "finished: FAILED not_processed")[0].TransferID)
	assert.Contains(t, withheld.Message, "may have been paid already")
	assert.False(t, *withheld.Retryable)
}
