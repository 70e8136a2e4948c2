package protect_test

import (
	"crypto/rand"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) lower(c *drive.Customer, change writeclient.LimitChange) string {
	return drive.Result(c.Write().LowerLimitsWithResponse(s.t.Context(), change))
}

func (s scene) limits(c *drive.Customer) writeclient.Limits {
	return *drive.Must(c.Write().GetLimitsWithResponse(s.t.Context()))(s.t).JSON200
}

func TestACustomerLowersLimitsAndAnOperatorRaisesThem(t *testing.T) {
	s := shared(t)
	from, to := s.NewCustomer(2_000_000), s.NewCustomer(0)
	set := func(change opsclient.LimitChange) string {
		return drive.Result(s.Ops(drive.Maker).SetLimitsWithResponse(t.Context(), from.CustomerID, change))
	}
	assert.Equal(t, writeclient.Limits{Tier: "standard", PerTransfer: 100_000_000, Daily: 500_000_000}, s.limits(from))

	assert.Equal(t, "200", s.lower(from, writeclient.LimitChange{Daily: new(int64(100))}))
	assert.Equal(t, "200", s.lower(from, writeclient.LimitChange{Daily: new(int64(100))}))
	assert.Equal(t, "403 forbidden", s.lower(from, writeclient.LimitChange{Daily: new(int64(101)), PerTransfer: new(int64(1))}))
	assert.Equal(t, "400 invalid_request daily", s.lower(from, writeclient.LimitChange{Daily: new(int64(-1))}))
	assert.Equal(t, writeclient.Limits{Tier: "standard", PerTransfer: 100_000_000, Daily: 100}, s.limits(from))
	assert.Equal(t, "422 limit_exceeded", s.try(from, to.Destination(), 101))

	assert.Equal(t, "400 invalid_request tier", set(opsclient.LimitChange{Tier: "gold"}))
	assert.Equal(t, "200", set(opsclient.LimitChange{Tier: "restricted"}))
	from.Pay(to, 1_000_000)
	assert.Equal(t, "422 limit_exceeded", s.try(from, to.Destination(), 1))
	assert.Equal(t, writeclient.Limits{Tier: "restricted", PerTransfer: 1_000_000, Daily: 1_000_000, UsedToday: 1_000_000}, s.limits(from))
}

func TestTheLimitForARecipientCoversAllOfACustomersAccounts(t *testing.T) {
	s := shared(t)
	from, to, other := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(0)
	accounts := []*drive.Customer{from, from.WithNewAccount("KRW", 1000)}
	from.Pay(to, 10)
	require.Equal(t, "200", s.lower(from, writeclient.LimitChange{PerRecipient: new(int64(50))}))
	pending := s.open(from.Send("key", held(from, to.Destination(), 10, writeclient.HoldDelayed, time.Hour)), "scheduled")

	replies := drive.Race(t, 20, func(i int) (*writeclient.CreateTransferReply, error) {
		return accounts[i%2].TrySend(rand.Text(), accounts[i%2].Request(to.Destination(), 10))
	})

	assert.Equal(t, map[string]int{"201": 3, "422 limit_exceeded": 17}, drive.Tally(replies))
	from.Pay(other, 50)
	require.Equal(t, "200", s.cancel(from, pending))
	from.Pay(to, 10)
	s.CheckBooks()
}

func TestACustomerWhoAsksTooOftenIsToldToWait(t *testing.T) {
	s := shared(t)
	slow := s.instance(`profiles: {standard: {requests: {burst: 2, every: 1h}, rules: []}}`)
	hasty, calm := s.signIn(s.ordinary(10).WritingTo(slow)), s.signIn(s.ordinary(10).WritingTo(slow))
	hasty.Pay(calm, 1)
	s.signIn(hasty).Pay(calm, 1)
	hasty.Balance(0)
	hasty.Balance(0)

	refused := hasty.Send("key", hasty.Request(calm.Destination(), 1))

	assert.Equal(t, "429 rate_limited", drive.Outcome(refused))
	assert.Greater(t, drive.Must(strconv.Atoi(refused.HTTPResponse.Header.Get("Retry-After")))(t), 3000)
	assert.Equal(t, "429 rate_limited", drive.Result(hasty.Read().GetBalanceWithResponse(t.Context(), hasty.AccountID, nil)))
	assert.EqualValues(t, 12, calm.Balance(calm.Account().Version).LedgerBalance)
	calm.Pay(hasty, 1)
	assert.Equal(t, "200", s.lower(hasty, writeclient.LimitChange{Daily: new(int64(0))}), "they can still defend themselves")
}

func TestSigningInIsLimitedAndAStrangerCannotLockADeviceOut(t *testing.T) {
	s := shared(t)
	c := s.ordinary(0).WritingTo(s.instance(`profiles: {standard: {sign_ins: {burst: 2, every: 1h}, rules: []}}`))
	stranger := s.NewCustomer(0).Device()
	stranger.ID = c.DeviceID

	for _, want := range []string{"invalid_signature", "invalid_signature", "rate_limited"} {
		_, err := stranger.SignIn(t.Context(), c.Write())
		require.ErrorContains(t, err, want)
	}
	s.signIn(s.signIn(c))
	_, err := c.Device().SignIn(t.Context(), c.Write())
	require.ErrorContains(t, err, "rate_limited")
	s.otherDevice(c)
}
