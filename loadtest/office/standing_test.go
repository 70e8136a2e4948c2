package office_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestStaffReadAndStopAStandingOrder(t *testing.T) {
	s := shared(t)
	tenant, landlord, ops, ctx := s.NewCustomer(100), s.NewCustomer(0), s.Ops(drive.Maker), t.Context()
	rent := tenant.PlaceOrder(tenant.Order(landlord.Destination(), 10, time.Second, "FREQ=MONTHLY"))
	gift := tenant.PlaceOrder(tenant.Order(landlord.Destination(), 1, time.Hour, ""))
	paid := tenant.AwaitOrder(rent, "active: POSTED")[0].TransferID

	assert.Equal(t, paid, drive.Must(ops.ListStandingOrderRunsWithResponse(ctx, rent, nil))(t).JSON200.Items[0].TransferID)
	assert.Equal(t, rent, drive.Must(ops.GetTransferWithResponse(ctx, paid))(t).JSON200.StandingOrderID)
	assert.Contains(t, string(drive.Must(ops.GetTimelineWithResponse(ctx, paid))(t).Body), "standing_order.pay")
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).PauseStandingOrderWithResponse(ctx, rent)))
	require.Equal(t, "200", drive.Result(ops.PauseStandingOrderWithResponse(ctx, rent)))
	tenant.AwaitOrder(rent, "paused operator: POSTED")

	paused := &opsclient.ListStandingOrdersParams{Status: new("paused")}
	assert.Equal(t, "400 invalid_request status", drive.Result(ops.ListStandingOrdersWithResponse(ctx, paused)))
	paused.CustomerID = &tenant.CustomerID
	listed := drive.Must(ops.ListStandingOrdersWithResponse(ctx, paused))(t).JSON200.Items
	require.Len(t, listed, 1)
	assert.Equal(t, [2]string{rent, landlord.AccountNumber}, [2]string{listed[0].StandingOrderID, listed[0].To.AccountNumber})

	for range 2 {
		assert.Equal(t, "cancelled", drive.Must(ops.CancelStandingOrderWithResponse(ctx, rent))(t).JSON200.Status)
	}
	assert.Equal(t, "409 order_ended", drive.Result(ops.PauseStandingOrderWithResponse(ctx, rent)))
	assert.Regexp(t, `standing_order.create.*standing_order.pause.*standing_order.cancel`, string(drive.Must(ops.GetStandingOrderTimelineWithResponse(ctx, rent))(t).Body))
	assert.Equal(t, []string{gift}, drive.Must(ops.ReportStolenPhoneWithResponse(ctx, tenant.CustomerID, opsclient.StolenPhone{}))(t).JSON200.PausedStandingOrderIds)
}

func TestStaffSeeAPotAfterTheFirstAccountAndSupportNotItsName(t *testing.T) {
	s := shared(t)
	saver := s.NewCustomer(100)
	pot := saver.OpenPot("Holiday")
	saver.Pay(s.NewCustomer(0), 1) // which rewrites the first account's row
	for operator, name := range map[int]string{drive.Maker: "Holiday", drive.Support: "***"} {
		accounts := drive.Must(s.Ops(operator).GetCustomerWithResponse(t.Context(), saver.CustomerID))(t).JSON200.Accounts
		require.Len(t, accounts, 2)
		assert.Equal(t, []any{pot.AccountID, name, true}, []any{accounts[1].AccountID, accounts[1].Name, accounts[1].Pot})
	}
}
