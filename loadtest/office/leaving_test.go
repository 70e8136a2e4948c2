package office_test

import (
	"crypto/rand"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) closeCustomer(c *drive.Customer) string {
	return drive.Result(s.Ops(drive.Maker).CloseCustomerWithResponse(s.t.Context(), c.CustomerID))
}

func (s scene) customer(c *drive.Customer) opsclient.Customer {
	s.t.Helper()
	return *drive.Must(s.Ops(drive.Maker).GetCustomerWithResponse(s.t.Context(), c.CustomerID))(s.t).JSON200
}

func (s scene) askToErase(c *drive.Customer, reason string) *opsclient.RequestErasureReply {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Maker).RequestErasureWithResponse(s.t.Context(), c.CustomerID, opsclient.Erasure{Reason: &reason}))(s.t)
}

// share makes one customer a delegate of another's account, and returns how that ended.
func (s scene) share(owner, delegate *drive.Customer) string {
	s.t.Helper()
	terms := writeclient.Terms{CustomerID: delegate.CustomerID, Access: "send", DailyCap: 1000}
	return drive.Result(owner.Write().GrantDelegationWithResponse(s.t.Context(), owner.AccountID, nil, terms))
}

func TestClosingACustomerEndsAllTheirAccessOrNoneOfIt(t *testing.T) {
	s := shared(t)
	leaver, friend := s.NewCustomer(0), s.NewCustomer(1000)
	savings := leaver.WithNewAccount("KRW", 500)
	require.Equal(t, "201", s.share(leaver, friend))
	require.Equal(t, "201", s.share(friend, leaver))

	assert.Equal(t, "409 account_not_empty", s.closeCustomer(leaver))
	assert.EqualValues(t, "active", leaver.Account().Status, "the empty account stays open too")
	paid := savings.Pay(friend, 500).TransferID
	claim := s.claim(leaver, paid).JSON201.ClaimID
	assert.Equal(t, "409 unfinished_work", s.closeCustomer(leaver))
	require.Equal(t, "200", s.attach(claim))
	require.Equal(t, "200", s.answer(friend, claim, false))
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).CloseCustomerWithResponse(t.Context(), leaver.CustomerID)))
	assert.Equal(t, "409 customer_not_closed", drive.Outcome(s.askToErase(leaver, "Asked by letter")))

	require.Equal(t, "200", s.closeCustomer(leaver))
	require.Equal(t, "200", s.closeCustomer(leaver))

	closed := s.customer(leaver)
	assert.EqualValues(t, "closed", closed.Status)
	assert.Equal(t, "closed closed true", fmt.Sprint(closed.Accounts[0].Status, " ", closed.Accounts[1].Status, " ", closed.Devices[0].Revoked))
	assert.Empty(t, drive.Column[string](s.Bank, `SELECT d.id::text FROM delegations d JOIN accounts a ON a.id = d.account_id
		WHERE d.revoked_at IS NULL AND a.number IN ($1, $2)`, leaver.AccountNumber, friend.AccountNumber))
	assert.Equal(t, "401 device_revoked", drive.Outcome(leaver.Send(rand.Text(), friend.Request(leaver.Destination(), 1))))
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "401 device_revoked", drive.Result(leaver.Read().GetBalanceWithResponse(t.Context(), friend.AccountID, nil)))
	})
	assert.Equal(t, "400 invalid_request customer_id", s.share(friend, leaver), "a closed customer is no different from an unknown one")
	_, key := drive.NewKey(t)
	enrol := func() string {
		return drive.Result(s.Ops(drive.Maker).EnrolDeviceWithResponse(t.Context(), leaver.CustomerID, opsclient.NewDevice{PublicKeyPem: key}))
	}
	open := func() string {
		return drive.Result(s.Ops(drive.Maker).OpenAccountWithResponse(t.Context(), leaver.CustomerID, opsclient.NewAccount{}))
	}
	assert.Equal(t, []string{"409 customer_closed", "409 customer_closed"}, []string{enrol(), open()})

	erasure := s.askToErase(leaver, "Asked by letter").JSON202.ApprovalID
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).ReopenCustomerWithResponse(t.Context(), leaver.CustomerID)))
	assert.Contains(t, s.approve(erasure), "409", "a customer who has come back is not erased")
	assert.Equal(t, "obsolete", s.statusOf(erasure))
	assert.Equal(t, []string{"202", "201"}, []string{enrol(), open()}, "a new device takes two people")
}

func TestMoneyThatRacesAClosingIsNeverShutIn(t *testing.T) {
	s := shared(t)
	payer := s.NewCustomer(1000)
	for range 20 {
		leaver := s.NewCustomer(0)
		var paid, closed string
		var racing sync.WaitGroup
		racing.Go(func() { paid = drive.Result(payer.TrySend(rand.Text(), payer.Request(leaver.Destination(), 1))) })
		racing.Go(func() { closed = s.closeCustomer(leaver) })
		racing.Wait()
		assert.Contains(t, []string{"201, 409 account_not_empty", "422 account_inactive, 200"}, paid+", "+closed)
	}
}
