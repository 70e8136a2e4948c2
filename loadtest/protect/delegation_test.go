package protect_test

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func terms(delegate *drive.Customer, dailyCap int64) writeclient.Terms {
	if dailyCap == 0 {
		return writeclient.Terms{CustomerID: delegate.CustomerID, Access: writeclient.AccessView}
	}
	return writeclient.Terms{CustomerID: delegate.CustomerID, Access: writeclient.AccessSend, DailyCap: dailyCap}
}

func (s scene) grant(owner *drive.Customer, terms writeclient.Terms, signature *string) *writeclient.GrantDelegationReply {
	s.t.Helper()
	return drive.Must(owner.Write().GrantDelegationWithResponse(s.t.Context(), owner.AccountID, &writeclient.GrantDelegationParams{DelegationSignature: signature}, terms))(s.t)
}

// delegate returns a new customer with the owner's account chosen, and their delegation.
func (s scene) delegate(owner *drive.Customer, dailyCap int64) (*drive.Customer, string) {
	s.t.Helper()
	delegate := s.NewCustomer(0)
	granted := s.grant(owner, terms(delegate, dailyCap), nil)
	require.Equal(s.t, "201", drive.Outcome(granted))
	delegate.AccountID = owner.AccountID
	return delegate, granted.JSON201.DelegationID
}

func (s scene) revoke(by *drive.Customer, delegation string) string {
	return drive.Result(by.Write().RevokeDelegationWithResponse(s.t.Context(), by.AccountID, delegation))
}

func (s scene) delegations(viewer *drive.Customer) []writeclient.Delegation {
	return drive.Must(viewer.Write().ListDelegationsWithResponse(s.t.Context(), viewer.AccountID, nil))(s.t).JSON200.Items
}

// seesAccounts waits until the read service lists these kinds of access, a page for each.
func (s scene) seesAccounts(c *drive.Customer, want ...string) {
	s.t.Helper()
	drive.Eventually(s.t, func(collect *assert.CollectT) {
		var got []string
		for params := (readclient.ListAccountsParams{Limit: new(1)}); len(got) == 0 || params.Cursor != nil; {
			page, err := c.Read().ListAccountsWithResponse(s.t.Context(), &params)
			require.Equal(collect, "200", drive.Result(page, err))
			got, params.Cursor = append(got, page.JSON200.Items[0].Access), page.JSON200.NextCursor
		}
		assert.Equal(collect, want, got)
	})
}

func TestAViewerReadsAndCannotSend(t *testing.T) {
	s := shared(t)
	owner := s.NewCustomer(1000)
	viewer, _ := s.delegate(owner, 0)
	private := *viewer
	private.AccountID = owner.WithNewAccount("KRW", 0).AccountID

	assert.EqualValues(t, 1000, viewer.Balance(2).LedgerBalance)
	assert.Len(t, drive.Must(viewer.Read().ListTransactionsWithResponse(t.Context(), owner.AccountID, nil))(t).JSON200.Items, 1)
	s.seesAccounts(viewer, "owner", "view")
	drive.Eventually(t, func(c *assert.CollectT) { assert.EqualValues(c, "projection", viewer.Balance(0).Source) })

	assert.Equal(t, "403 forbidden", s.try(viewer, elsewhere, 1))
	assert.Equal(t, "403 forbidden", drive.Outcome(s.grant(viewer, terms(viewer, 100), nil)))
	assert.Equal(t, "404 not_found", s.try(&private, elsewhere, 1))
	assert.Equal(t, "404 not_found", drive.Outcome(s.grant(&private, terms(viewer, 100), nil)))
	assert.Equal(t, "404 not_found", drive.Result(private.Read().GetBalanceWithResponse(t.Context(), private.AccountID, nil)))
	assert.Equal(t, "404 not_found", drive.Result(private.Write().ListDelegationsWithResponse(t.Context(), private.AccountID, nil)))
}

func TestADelegateSendsWithinTheCapAndTheOwnersLimits(t *testing.T) {
	s := shared(t)
	owner, to := s.NewCustomer(1000), s.NewCustomer(0)
	delegate, delegation := s.delegate(owner, 50)
	other, _ := s.delegate(owner, 1000)

	replies := drive.Race(t, 20, func(int) (*writeclient.CreateTransferReply, error) {
		return delegate.TrySend(rand.Text(), delegate.Request(to.Destination(), 10))
	})

	assert.Equal(t, map[string]int{"201": 5, "422 limit_exceeded": 15}, drive.Tally(replies))
	assert.Equal(t, [3]int64{950, 950, 50}, money(owner))
	assert.Zero(t, delegate.UsedToday())
	seen := drive.Must(owner.Write().ListTransfersWithResponse(t.Context(), &writeclient.ListTransfersParams{Role: new(writeclient.ListTransfersParamsRoleOwner)}))(t).JSON200.Items
	require.Len(t, seen, 20)
	assert.Equal(t, delegation, seen[0].DelegationID)
	assert.Equal(t, "404 not_found", drive.Result(other.Write().GetTransferWithResponse(t.Context(), seen[0].TransferID, nil)))
	assert.Equal(t, "404 not_found", s.revoke(other, delegation))
	assert.Len(t, s.delegations(owner), 2)
	assert.Len(t, s.delegations(other), 1)

	require.Equal(t, "200", drive.Outcome(s.grant(owner, terms(delegate, 60), nil)))
	rejected := delegate.Send("key", delegate.Request(writeclient.Destination{BankCode: "088", AccountNumber: "1101230001"}, 10))
	s.becomes(delegate, drive.TransferIn(rejected).TransferID, "FAILED rail_rejected")
	assert.EqualValues(t, 50, s.delegations(delegate)[0].UsedToday, "new terms keep the usage, and a failure gives its own back")

	require.Equal(t, "200", s.lower(owner, writeclient.LimitChange{Daily: new(int64(55))}))
	assert.Equal(t, "422 limit_exceeded", s.try(other, to.Destination(), 6))
	s.CheckBooks()
}

func TestAGrantNeedsTheOwnersDevice(t *testing.T) {
	s := shared(t)
	owner, delegate := s.ordinary(0), s.NewCustomer(0)
	asked := s.grant(owner, terms(delegate, 100), nil)
	require.Equal(t, "403 step_up_required", drive.Outcome(asked))
	signature := new(drive.Must(owner.Device().Sign(asked.ApplicationProblemJSON403.ToSign))(t))

	assert.Equal(t, "403 step_up_required", drive.Outcome(s.grant(owner, terms(delegate, 101), signature)))
	granted := s.grant(owner, terms(delegate, 100), signature)
	require.Equal(t, "201", drive.Outcome(granted))
	assert.Equal(t, "200", drive.Outcome(s.grant(owner, terms(delegate, 100), signature)), "a repeat")

	require.Equal(t, "204", s.revoke(owner, granted.JSON201.DelegationID))
	assert.Equal(t, "403 step_up_required", drive.Outcome(s.grant(owner, terms(delegate, 100), signature)), "an old signature")
	assert.Empty(t, s.delegations(owner))

	for field, bad := range map[string]writeclient.Terms{
		"customer_id": terms(owner, 0),
		"access":      {CustomerID: delegate.CustomerID, Access: "own"},
		"daily_cap":   {CustomerID: delegate.CustomerID, Access: writeclient.AccessSend},
	} {
		assert.Equal(t, "400 invalid_request "+field, drive.Outcome(s.grant(owner, bad, nil)))
	}
}

func TestADelegateIsNoWayAroundTheRiskRules(t *testing.T) {
	s := shared(t)
	owner, delegate := s.ordinary(1000), s.ordinary(0)
	assert.Equal(t, "403 risk_blocked", drive.Outcome(s.grant(owner, terms(delegate, 10_000_000), nil)), "from a new device")
	assert.Equal(t, "403 risk_blocked", drive.Outcome(s.grant(s.signIn(owner, "remote_control"), terms(delegate, 0), nil)))
	toSign := s.grant(owner, terms(delegate, 100), nil).ApplicationProblemJSON403.ToSign
	require.Equal(t, "201", drive.Outcome(s.grant(owner, terms(delegate, 100), new(drive.Must(owner.Device().Sign(toSign))(t)))))
	delegate.AccountID = owner.AccountID
	ownersShop, delegatesShop := s.NewCustomer(0).Destination(), s.NewCustomer(0).Destination()

	require.Equal(t, "201", drive.Outcome(s.stepUp(owner, owner.Request(ownersShop, 1))))
	require.Equal(t, "201", drive.Outcome(s.stepUp(delegate, delegate.Request(delegatesShop, 1))))

	assert.Equal(t, "403 step_up_required", s.try(delegate, ownersShop, 1))
	assert.Equal(t, "403 step_up_required", s.try(owner, delegatesShop, 1))
	assert.Equal(t, "201", s.try(delegate, delegatesShop, 1))
	s.CheckBooks()
}

func TestRevokingStopsWhatADelegateLeftWaitingButNotAnEscrow(t *testing.T) {
	s := shared(t)
	owner, to := s.NewCustomer(1000), s.NewCustomer(0)
	delegate, delegation := s.delegate(owner, 1000)
	review := s.reviewed(delegate, delegate.Request(to.Destination(), 100))
	unwanted, promised := s.hold(delegate, to.Destination(), writeclient.HoldDelayed, time.Hour), s.hold(delegate, to.Destination(), writeclient.HoldEscrow, time.Hour)
	delayed := s.hold(delegate, to.Destination(), writeclient.HoldDelayed, soon)

	require.Equal(t, "204", s.revoke(owner, delegation))
	require.Equal(t, "204", s.revoke(owner, delegation))
	require.Equal(t, "201", drive.Outcome(s.grant(owner, terms(delegate, 1000), nil)), "a new delegation revives nothing")

	assert.Equal(t, "403 forbidden", s.release(delegate, promised))
	assert.Equal(t, "403 forbidden", s.cancel(owner, promised))
	assert.Equal(t, "200", s.cancel(owner, unwanted))
	assert.Equal(t, "200", s.release(owner, promised))
	assert.Equal(t, "200", s.approve(review))
	s.becomes(owner, review.TransferID, "FAILED delegation_revoked")
	s.becomes(owner, delayed, "FAILED delegation_revoked")
	assert.Equal(t, [3]int64{900, 900, 100}, money(owner))
	s.CheckBooks()
}

func TestRevocationsReachBothServicesWithOrWithoutTheBroker(t *testing.T) {
	s := own(t)
	for _, brokerDown := range []bool{false, true} {
		owner, signingOut, losing := s.NewCustomer(1000), s.NewCustomer(1000), s.NewCustomer(1000)
		delegate, delegation := s.delegate(owner, 1000)
		refusals := map[*drive.Customer]string{delegate: "404 not_found", signingOut: "401 session_revoked", losing: "401 device_revoked"}
		for c := range refusals {
			c.Pay(s.NewCustomer(0), 1)
			drive.Eventually(t, func(collect *assert.CollectT) { assert.EqualValues(collect, "projection", c.Balance(0).Source) })
		}
		if brokerDown {
			s.Broker.Kill()
		}

		require.Equal(t, "204", s.revoke(owner, delegation))
		require.Equal(t, "204", drive.Result(signingOut.Write().DeleteSessionWithResponse(t.Context())))
		require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).RevokeDeviceWithResponse(t.Context(), losing.CustomerID, losing.DeviceID)))
		boundPasses := time.After(2 * time.Second)

		for c, want := range refusals {
			assert.Equal(t, want, s.try(c, elsewhere, 1))
		}
		<-boundPasses
		for c, want := range refusals {
			// A slow machine may fail to confirm access, which is a refusal too.
			assert.Contains(t, []string{want, "503 unavailable"}, drive.Result(c.Read().GetBalanceWithResponse(t.Context(), c.AccountID, nil)))
			drive.Eventually(t, func(collect *assert.CollectT) {
				assert.Equal(collect, want, drive.Result(c.Read().GetBalanceWithResponse(t.Context(), c.AccountID, nil)))
				assert.Equal(collect, want, drive.Result(c.Read().ListTransactionsWithResponse(t.Context(), c.AccountID, nil)))
			})
		}
		s.seesAccounts(delegate, "owner")
	}
}
