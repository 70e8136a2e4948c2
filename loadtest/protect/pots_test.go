package protect_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMovesBetweenOwnAccountsNeedNoStepUpAndUseNoLimit(t *testing.T) {
	s := shared(t)
	main, delegate, ctx := s.ordinary(50_000_000), s.NewCustomer(0), t.Context()
	pot := main.OpenPot("Holiday")
	require.Equal(t, "200", drive.Result(main.Write().LowerLimitsWithResponse(ctx, writeclient.LimitChange{PerTransfer: new(int64(10)), Daily: new(int64(10))})))

	assert.Equal(t, "201", s.try(main, pot.Destination(), 30_000_000))
	assert.Equal(t, "201", s.try(s.signIn(pot, "rooted"), main.Destination(), 20_000_000))
	assert.Equal(t, "422 risk_blocked", s.try(s.signIn(pot, "malware"), main.Destination(), 1))
	assert.Equal(t, "422 insufficient_funds", s.try(pot, main.Destination(), 10_000_001))
	assert.Equal(t, "403 step_up_required", s.try(pot, delegate.Destination(), 1))
	later := pot.Request(main.Destination(), 5_000_000)
	later.ExecuteAt = new(time.Now().Add(time.Hour))
	require.Equal(t, "200", drive.Result(pot.Write().CancelTransferWithResponse(ctx, s.open(pot.Send("later", later), "scheduled"), nil)))
	assert.Equal(t, [3]int64{10_000_000, 10_000_000, 0}, money(pot))

	// A delegate moves somebody else's money, even if that is between the owner's accounts.
	terms := writeclient.Terms{CustomerID: delegate.CustomerID, Access: "send", DailyCap: 1000}
	asked := drive.Must(main.Write().GrantDelegationWithResponse(ctx, main.AccountID, nil, terms))(t)
	signed := &writeclient.GrantDelegationParams{DelegationSignature: new(drive.Must(main.Device().Sign(asked.ApplicationProblemJSON403.ToSign))(t))}
	require.Equal(t, "201", drive.Result(main.Write().GrantDelegationWithResponse(ctx, main.AccountID, signed, terms)))
	assert.Equal(t, "422 limit_exceeded", drive.Outcome(delegate.Send("a", main.Request(pot.Destination(), 11))))
	assert.Equal(t, "422 limit_exceeded", drive.Outcome(delegate.Send("b", main.Request(delegate.Destination(), 11))))
	assert.Equal(t, "403 forbidden", drive.Result(delegate.Write().RenameAccountWithResponse(ctx, main.AccountID, writeclient.AccountName{Name: "Mine"})))
}

func TestAPotIsOpenedNamedAndClosed(t *testing.T) {
	s := shared(t)
	main, stranger, ctx := s.NewCustomer(100), s.NewCustomer(0), t.Context()
	api, wanted := main.Write(), writeclient.NewPot{Name: "여행", Currency: "USD"}
	first := drive.Must(api.OpenPotWithResponse(ctx, wanted, withKey("pot")))(t).JSON201
	assert.Equal(t, first, drive.Must(api.OpenPotWithResponse(ctx, wanted, withKey("pot")))(t).JSON201)
	assert.Equal(t, "097 USD 여행", strings.Join([]string{first.BankCode, first.Currency, first.Name}, " "))
	assert.Equal(t, "400 invalid_request name", drive.Result(api.OpenPotWithResponse(ctx, writeclient.NewPot{Name: "a\nb", Currency: "KRW"})))
	assert.Equal(t, "400 invalid_request currency", drive.Result(api.OpenPotWithResponse(ctx, writeclient.NewPot{Name: "a", Currency: "CHF"})))

	pot := main.OpenPot("Rent")
	assert.Equal(t, "Deposit", drive.Must(api.RenameAccountWithResponse(ctx, pot.AccountID, writeclient.AccountName{Name: "Deposit"}))(t).JSON200.Name)
	closing := func(by *drive.Customer, account string) string {
		return drive.Result(by.Write().ClosePotWithResponse(ctx, account))
	}
	assert.Equal(t, "404 not_found", closing(stranger, pot.AccountID))
	assert.Equal(t, "409 not_a_pot", closing(stranger, stranger.AccountID))
	main.Pay(pot, 60)
	assert.Equal(t, "409 account_not_empty", closing(main, pot.AccountID))
	pot.Pay(main, 60)
	saving := main.PlaceOrder(main.Order(pot.Destination(), 1, time.Hour, "FREQ=MONTHLY"))
	assert.Equal(t, "409 has_standing_orders", closing(main, pot.AccountID))
	require.Equal(t, "200", drive.Result(api.CancelStandingOrderWithResponse(ctx, saving)))

	// Somebody else's order cannot keep it open, and ends once it has failed.
	gift := stranger.PlaceOrder(stranger.Order(pot.Destination(), 1, time.Hour, "FREQ=MONTHLY"))
	for range 2 {
		assert.Equal(t, "200", closing(main, pot.AccountID))
	}
	assert.Equal(t, "422 account_inactive", s.try(main, pot.Destination(), 1))
	drive.Must(s.Ledger().Exec(ctx, `UPDATE standing_orders SET next_run_at = now() WHERE destination_account_number = $1 AND status = 'active'`, pot.AccountNumber))(t)
	stranger.AwaitOrder(gift, "cancelled account_closed: FAILED account_inactive")

	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).FreezeAccountWithResponse(ctx, first.AccountID)))
	assert.Equal(t, "409 account_frozen", closing(main, first.AccountID))
	assert.Equal(t, "409 account_frozen", drive.Result(api.OpenPotWithResponse(ctx, wanted)))
}

func TestARecipientCannotEndAClaimByClosingTheirPot(t *testing.T) {
	s := shared(t)
	mistaken, main, ctx := s.NewCustomer(100), s.NewCustomer(0), t.Context()
	pot, other := main.OpenPot("Lucky"), main.OpenPot("Empty")
	paid := mistaken.Pay(pot, 100).TransferID
	require.Equal(t, "201", drive.Result(mistaken.Write().OpenClaimWithResponse(ctx, paid, writeclient.NewClaim{Reason: "a wrong number"})))
	pot.Pay(main, 100)
	assert.Equal(t, "409 unfinished_work", drive.Result(main.Write().ClosePotWithResponse(ctx, pot.AccountID)))
	assert.Equal(t, "200", drive.Result(main.Write().ClosePotWithResponse(ctx, other.AccountID)))
}
