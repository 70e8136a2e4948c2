package protect_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestTheDefaultPolicyChallengesAFirstTransferAndALargeOne(t *testing.T) {
	s := shared(t)
	from, to := s.ordinary(3_000_000), s.NewCustomer(0)

	assert.Equal(t, "403 step_up_required", s.try(from, to.Destination(), 1))
	assert.Equal(t, [3]int64{3_000_000, 3_000_000, 0}, money(from))
	assert.Empty(t, drive.Must(from.Write().ListTransfersWithResponse(t.Context(), nil))(t).JSON200.Items)

	first := s.stepUp(from, from.Request(to.Destination(), 1))
	require.Equal(t, "201", drive.Outcome(first))
	assert.Equal(t, []map[string]any{{"grade": "challenge", "rules": []any{"first_transfer"}}}, s.timeline(first.JSON201.TransferID, "risk"))
	assert.Equal(t, "valid", s.timeline(first.JSON201.TransferID, "auth")[0]["signature"])

	assert.Equal(t, []map[string]any{{"grade": "allow"}}, s.timeline(from.Pay(to, 999_999).TransferID, "risk"))
	assert.Equal(t, "403 step_up_required", s.try(from, to.Destination(), 1_000_000))
	assert.Equal(t, "201", drive.Outcome(s.stepUp(from, from.Request(to.Destination(), 1_000_000))))
	assert.Equal(t, [3]int64{1_000_000, 1_000_000, 2_000_000}, money(from))
}

func TestATransferThatFailsOrIsStillHeldLeavesItsRecipientNew(t *testing.T) {
	s := shared(t)
	from, rejecting := s.ordinary(100), writeclient.Destination{BankCode: "088", AccountNumber: "1101230001"}

	assert.Equal(t, "422 insufficient_funds", drive.Outcome(s.stepUp(from, from.Request(elsewhere, 101))))
	s.becomes(from, drive.TransferIn(s.stepUp(from, from.Request(rejecting, 1))).TransferID, "FAILED rail_rejected")
	escrow := s.open(s.stepUp(from, held(from, elsewhere, 1, writeclient.HoldEscrow, time.Hour)), "scheduled")

	assert.Equal(t, "403 step_up_required", s.try(from, elsewhere, 1))
	assert.Equal(t, "403 step_up_required", s.try(from, rejecting, 1))
	require.Equal(t, "200", s.release(from, escrow))
	assert.NotEqual(t, "403 step_up_required", s.try(from, elsewhere, 1))
}

func TestASignatureIsForOneRequestFromOneDevice(t *testing.T) {
	s := shared(t)
	from, to, other := s.ordinary(1000), s.NewCustomer(0), s.ordinary(1000)
	request := from.Request(to.Destination(), 100)
	toSign := s.challenged(from, "key", request)
	signature := drive.Must(from.Device().Sign(toSign))(t)
	secondDevice, onSecondDevice := s.otherDevice(from)
	withMemo := request
	withMemo.Memo = "and more"

	for name, reply := range map[string]*writeclient.CreateTransferReply{
		"another amount":                from.SendSigned("key", from.Request(to.Destination(), 101), signature),
		"another recipient":             from.SendSigned("key", from.Request(other.Destination(), 100), signature),
		"another key":                   from.SendSigned("other key", request, signature),
		"another memo":                  from.SendSigned("key", withMemo, signature),
		"a stranger's device":           from.SendSigned("key", request, drive.Must(other.Device().Sign(toSign))(t)),
		"the customer's other device":   from.SendSigned("key", request, drive.Must(secondDevice.Sign(toSign))(t)),
		"the other device's session":    onSecondDevice.SendSigned("key", request, signature),
		"something that is not base64":  from.SendSigned("key", request, "!"),
		"another customer's own device": other.SendSigned("key", other.Request(to.Destination(), 100), drive.Must(other.Device().Sign(toSign))(t)),
	} {
		assert.Equal(t, "403 step_up_required", drive.Outcome(reply), name)
	}
	assert.Zero(t, to.Account().LedgerBalance)

	assert.Equal(t, "201", drive.Outcome(from.SendSigned("key", request, signature)))
	assert.Equal(t, "201", drive.Outcome(from.Send("key", request)), "a replay needs no signature")
	assert.Equal(t, "201", drive.Outcome(from.SendSigned("key", request, "!")), "nor a good one")
	assert.EqualValues(t, 100, to.Account().LedgerBalance)
}

func TestASignalOnlyRaisesTheGrade(t *testing.T) {
	s := shared(t)
	from, to := s.ordinary(1000), s.NewCustomer(0)
	assert.Equal(t, "403 step_up_required", s.try(s.signIn(from, "trusted", "allow"), to.Destination(), 1))
	require.Equal(t, "201", drive.Outcome(s.stepUp(from, from.Request(to.Destination(), 1))))

	assert.Equal(t, "201", s.try(s.signIn(from, "unheard_of"), to.Destination(), 1))
	assert.Equal(t, "403 step_up_required", s.try(s.signIn(from, "rooted"), to.Destination(), 1))
	assert.Equal(t, "202", s.try(s.signIn(from, "remote_control"), to.Destination(), 1))
	assert.Equal(t, "422 risk_blocked", s.try(s.signIn(from, "rooted", "malware"), to.Destination(), 1))
	assert.Equal(t, [3]int64{998, 998, 2}, money(from))
}

func TestABlockedTransferMovesNothingAndKeepsItsKey(t *testing.T) {
	s := shared(t)
	from, mule, friend, listed := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(0), s.NewCustomer(1000)
	device, onListedDevice := s.otherDevice(from)
	strict := s.instance(fmt.Sprintf(`
profiles: {trusted: {rules: []}}
block_list:
  recipients: [{bank_code: 097, account_number: %s-%s}, {bank_code: 088, account_number: 110123456789}]
  customers: [%s]
  devices: [%s]`, mule.AccountNumber[:3], mule.AccountNumber[3:], listed.CustomerID, device.ID))

	blocked := from.WritingTo(strict).Send("key", from.Request(mule.Destination(), 100))

	require.Equal(t, "422 risk_blocked", drive.Outcome(blocked))
	assert.Equal(t, []map[string]any{{"grade": "block", "rules": []any{"block_list"}}}, s.timeline(drive.TransferIn(blocked).TransferID, "risk"))
	assert.Equal(t, "422 risk_blocked", drive.Outcome(from.Send("key", from.Request(mule.Destination(), 100))), "under a policy that would allow it")
	assert.Equal(t, "422 risk_blocked", s.try(from.WritingTo(strict), elsewhere, 100))
	assert.Equal(t, "422 risk_blocked", s.try(listed.WritingTo(strict), friend.Destination(), 100))
	assert.Equal(t, "422 risk_blocked", s.try(onListedDevice.WritingTo(strict), friend.Destination(), 100))
	assert.Equal(t, [3]int64{1000, 1000, 0}, money(from))
	assert.Equal(t, "201", s.try(from.WritingTo(strict), friend.Destination(), 100))
}

func TestVelocityIsCountedInTheLedger(t *testing.T) {
	s := own(t)
	const policy = `
profiles:
  standard:
    rules:
      - {name: customer, grade: block, velocity: {by: customer, transfers: 5, within: 700h}}
  trusted:
    unsigned_delegations: true
    rules:
      - {name: device, grade: challenge, velocity: {by: device, amount: 100, within: 700h}}
      - {name: address, grade: block, amount_from: 3, velocity: {by: address, transfers: 4, within: 700h}}
block_list: {addresses: [198.51.100.0/24]}`
	instances := []string{s.instance(policy, "--trusted-proxies=127.0.0.1"), s.instance(policy)}
	to := s.NewCustomer(0).Destination()
	sendFrom := func(c *drive.Customer, forwardedFor string, amount int64) string {
		return drive.Result(c.Write().CreateTransferWithResponse(t.Context(), &writeclient.CreateTransferParams{IdempotencyKey: rand.Text()}, c.Request(to, amount),
			func(_ context.Context, r *http.Request) error {
				r.Header.Set("X-Forwarded-For", forwardedFor)
				return nil
			}))
	}
	hasty, first, second := s.ordinary(1000), s.NewCustomer(1000).WritingTo(instances[0]), s.NewCustomer(1000).WritingTo(instances[0])
	_, onOtherDevice := s.otherDevice(first)
	s.Redis.Kill()

	replies := drive.Race(t, 20, func(i int) (*writeclient.CreateTransferReply, error) {
		return hasty.WritingTo(instances[i%2]).TrySend(rand.Text(), hasty.Request(to, 1))
	})
	assert.Equal(t, map[string]int{"201": 5, "422 risk_blocked": 15}, drive.Tally(replies))

	assert.Equal(t, "201", sendFrom(first, "192.0.2.1", 60))
	assert.Equal(t, "403 step_up_required", sendFrom(first, "192.0.2.1", 41))
	assert.Equal(t, "201", sendFrom(first, "192.0.2.1", 40))
	assert.Equal(t, "201", sendFrom(onOtherDevice, "192.0.2.1", 60))

	assert.Equal(t, "201", sendFrom(second, "192.0.2.1", 3))
	assert.Equal(t, "422 risk_blocked", sendFrom(second, "192.0.2.1", 3), "the fifth from this address")
	assert.Equal(t, "422 risk_blocked", sendFrom(second, "192.0.2.2, 192.0.2.1", 3), "a client writes the start of the header")
	assert.Equal(t, "201", sendFrom(second, "192.0.2.1", 2))
	assert.Equal(t, "201", sendFrom(second, "192.0.2.2", 3))
	assert.Equal(t, "422 risk_blocked", sendFrom(second, "198.51.100.7", 1))
	assert.Equal(t, "201", sendFrom(second.WritingTo(instances[1]), "198.51.100.7", 1), "this instance believes no proxy")

	direct := second.WritingTo(instances[1])
	assert.Equal(t, "201", drive.Outcome(s.grant(direct, terms(first, 3), nil)))
	for range 4 {
		assert.Equal(t, "201", sendFrom(direct, "", 3))
	}
	assert.Equal(t, "403 risk_blocked", drive.Outcome(s.grant(direct, terms(first, 4), nil)), "a delegate is no way around a full address")
	s.CheckBooks()
}

func TestAnOperatorChoosesTheProfile(t *testing.T) {
	s := shared(t)
	from := s.NewCustomer(10)
	set := func(operator int, profile string) string {
		return drive.Result(s.Ops(operator).SetRiskProfileWithResponse(t.Context(), from.CustomerID, opsclient.RiskProfile{RiskProfile: profile}))
	}

	assert.Equal(t, "403 forbidden", set(drive.Support, "standard"))
	assert.Equal(t, "400 invalid_request risk_profile", set(drive.Maker, "vip"))
	assert.Equal(t, "200", set(drive.Maker, "standard"))

	assert.Equal(t, "403 step_up_required", s.try(from, elsewhere, 1))
}
