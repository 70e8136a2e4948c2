package protect_test

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func dollars(from, to *drive.Customer, cents int64) writeclient.TransferRequest {
	request := from.Request(to.Destination(), cents)
	request.Currency = "USD"
	return request
}

func (s scene) tryDollars(from, to *drive.Customer, cents int64) string {
	return drive.Outcome(from.Send(rand.Text(), dollars(from, to, cents)))
}

func (s scene) dollarLimits(c *drive.Customer) writeclient.Limits {
	return *drive.Must(c.Write().GetCurrencyLimitsWithResponse(s.t.Context(), "USD"))(s.t).JSON200
}

func TestACentIsNotAWon(t *testing.T) {
	s := shared(t)
	to, ctx := s.NewCustomer(0).WithNewAccount("USD", 0), t.Context()
	lower := func(c *drive.Customer, currency string, daily int64) string {
		return drive.Result(c.Write().LowerCurrencyLimitsWithResponse(ctx, currency, writeclient.LimitChange{Daily: &daily}))
	}

	t.Run("to the risk rules", func(t *testing.T) {
		from := s.ordinary(0).WithNewAccount("USD", 200_000_00)
		require.Equal(t, "201", drive.Outcome(s.stepUp(from, dollars(from, to, 1))))
		assert.Equal(t, "201", s.tryDollars(from, to, 699_99))
		assert.Equal(t, "403 step_up_required", s.tryDollars(from, to, 9_999_99))
		s.open(s.stepUp(from, dollars(from, to, 99_999_99)), "risk_review")
		assert.Equal(t, "403 risk_blocked", drive.Result(from.Write().GrantDelegationWithResponse(ctx, from.AccountID, nil,
			writeclient.Terms{CustomerID: to.CustomerID, Access: writeclient.AccessSend, DailyCap: 99_999_99})))
	})

	t.Run("to the restricted tier, however transfers race", func(t *testing.T) {
		inWon := s.NewCustomer(1_000_000)
		from := inWon.WithNewAccount("USD", 10_000_00)
		require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).SetLimitsWithResponse(ctx, from.CustomerID, opsclient.LimitChange{Tier: "restricted"})))
		assert.Equal(t, "422 limit_exceeded", s.tryDollars(from, to, 10_000_00))
		replies := drive.Race(t, 20, func(int) (*writeclient.CreateTransferReply, error) {
			return from.TrySend(rand.Text(), dollars(from, to, 100_00))
		})
		assert.Equal(t, map[string]int{"201": 7, "422 limit_exceeded": 13}, drive.Tally(replies))
		assert.Equal(t, writeclient.Limits{Tier: "restricted", PerTransfer: 700_00, Daily: 700_00, UsedToday: 700_00}, s.dollarLimits(from))
		inWon.Pay(s.NewCustomer(0), 1_000_000)

		raised := opsclient.CurrencyLimitChange{Daily: new(int64(800_00))}
		require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).SetCurrencyLimitsWithResponse(ctx, from.CustomerID, "USD", raised)))
		assert.Equal(t, "201", s.tryDollars(from, to, 100_00))
		assert.EqualValues(t, 800_00, drive.Must(s.Ops(drive.Support).GetCurrencyLimitsWithResponse(ctx, from.CustomerID, "USD"))(t).JSON200.UsedToday)
		assert.Equal(t, writeclient.Limits{Tier: "restricted", PerTransfer: 1_000_000, Daily: 1_000_000, UsedToday: 1_000_000}, s.limits(from))
	})

	t.Run("to a customer who lowers their limits", func(t *testing.T) {
		from := s.NewCustomer(0).WithNewAccount("USD", 1000_00)
		require.Equal(t, "200", s.lower(from, writeclient.LimitChange{Daily: new(int64(1_000_000)), PerRecipient: new(int64(100_000))}))
		assert.Equal(t, writeclient.Limits{Tier: "standard", PerTransfer: 70_000_00, Daily: 700_00, PerRecipient: new(int64(70_00))}, s.dollarLimits(from))
		assert.Equal(t, "422 limit_exceeded", s.tryDollars(from, to, 70_01))
		assert.Equal(t, []string{"403 forbidden", "403 forbidden", "400 invalid_request currency", "200"},
			[]string{lower(from, "USD", 700_01), lower(from, "CHF", 1), lower(from, "usd", 1), lower(from, "USD", 50_00)})
		assert.Equal(t, []string{"422 limit_exceeded", "201"}, []string{s.tryDollars(from, to, 50_01), s.tryDollars(from, to, 1)})
		require.Equal(t, "200", lower(from, "KRW", 0))
		assert.Equal(t, "422 limit_exceeded", s.tryDollars(from, to, 1))
	})

	t.Run("to a tier that names only won", func(t *testing.T) {
		from := s.signIn(s.ordinary(0).WithNewAccount("USD", 1).WritingTo(s.instance(`{tiers: {standard: {daily: 500}}, profiles: {standard: {rules: []}}}`)))
		assert.Equal(t, "422 limit_exceeded", s.tryDollars(from, to, 1))
	})

	t.Run("when a failure gives its usage back", func(t *testing.T) {
		from := s.NewCustomer(0).WithNewAccount("USD", 1000_00)
		hold := func(cents int64) string {
			request := dollars(from, to, cents)
			request.ExecuteAt = new(time.Now().Add(time.Hour))
			return s.open(from.Send(rand.Text(), request), "scheduled")
		}
		// This is how a release that had one count for all currencies left a transfer.
		older := hold(300_00)
		drive.Must(s.Ledger().Exec(ctx, `WITH t AS (UPDATE transfers SET usage_currency = NULL WHERE id = $1 RETURNING caller_id, amount, usage_day)
			UPDATE customers SET currencies = NULL, used_amount = t.amount, usage_day = t.usage_day FROM t WHERE id = t.caller_id`,
			drive.Must(id.Parse[id.Transfer](older))(t)))(t)
		newer := hold(400_00)

		require.Equal(t, "200", s.cancel(from, older))
		assert.Equal(t, []int64{0, 400_00}, []int64{from.UsedToday(), s.dollarLimits(from).UsedToday})
		require.Equal(t, "200", s.cancel(from, newer))
		assert.Equal(t, []int64{0, 0}, []int64{from.UsedToday(), s.dollarLimits(from).UsedToday})
	})
	s.CheckBooks()
}
