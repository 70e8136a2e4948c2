package protect_test

import (
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

// unenrolled returns a customer who has an empty account, and no device.
func (s scene) unenrolled() opsclient.Account {
	s.t.Helper()
	ops, ctx := s.Ops(drive.Maker), s.t.Context()
	created := drive.Must(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "A Customer"}))(s.t).JSON201
	return *drive.Must(ops.OpenAccountWithResponse(ctx, created.CustomerID, opsclient.NewAccount{}))(s.t).JSON201
}

func (s scene) enrol(customer, publicKey string, key ...opsclient.RequestEditorFn) *opsclient.EnrolDeviceReply {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(s.t.Context(), customer, opsclient.NewDevice{PublicKeyPem: publicKey}, key...))(s.t)
}

func (s scene) devicesOf(customer string) []opsclient.Device {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Support).GetCustomerWithResponse(s.t.Context(), customer))(s.t).JSON200.Devices
}

func (s scene) revokeDevice(customer, device string) opsclient.Device {
	s.t.Helper()
	revoked := drive.Must(s.Ops(drive.Maker).RevokeDeviceWithResponse(s.t.Context(), customer, device))(s.t)
	require.Equal(s.t, "200", drive.Outcome(revoked))
	return *revoked.JSON200
}

func TestOneOperatorCannotEnrolAKeyWhereThereIsAnythingToTake(t *testing.T) {
	s := shared(t)
	owner := s.NewCustomer(1000)
	for name, prepare := range map[string]func() (customer string){
		"a customer with a device": func() string { return s.NewCustomer(0).CustomerID },
		"one whose only device was revoked": func() string {
			c := s.NewCustomer(0)
			return s.revokeDevice(c.CustomerID, c.DeviceID).CustomerID
		},
		"one with money and no device": func() string {
			account := s.unenrolled()
			require.NoError(t, s.Fund(t.Context(), account.AccountID, 500_000))
			return account.CustomerID
		},
		"one whom an escrow is held for": func() string {
			account := s.unenrolled()
			s.hold(owner, writeclient.Destination{BankCode: account.BankCode, AccountNumber: account.AccountNumber}, writeclient.HoldEscrow, time.Hour)
			return account.CustomerID
		},
		"one whom a delayed transfer will pay": func() string {
			account := s.unenrolled()
			s.hold(owner, writeclient.Destination{BankCode: account.BankCode, AccountNumber: account.AccountNumber}, writeclient.HoldDelayed, time.Hour)
			return account.CustomerID
		},
		"one whose credit waits for approval": func() string {
			account := s.unenrolled()
			asked, err := s.Ops(drive.Checker).RequestAdjustmentWithResponse(t.Context(), account.AccountID,
				&opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()}, opsclient.Adjustment{Amount: 5, Reason: "Opening deposit"})
			require.Equal(t, "202", drive.Result(asked, err))
			return account.CustomerID
		},
		"a delegate": func() string {
			account := s.unenrolled()
			granted, err := owner.Write().GrantDelegationWithResponse(t.Context(), owner.AccountID, nil,
				writeclient.Terms{CustomerID: account.CustomerID, Access: "view"})
			require.Equal(t, "201", drive.Result(granted, err))
			return account.CustomerID
		},
	} {
		customer := prepare()
		before := s.devicesOf(customer)
		_, public := drive.NewKey(t)

		requested := s.enrol(customer, public)

		require.Equal(t, "202", drive.Outcome(requested), name)
		assert.Equal(t, "403 maker_checker_violation", drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), requested.JSON202.ApprovalID)), name)
		assert.Equal(t, before, s.devicesOf(customer), name)
	}
}

func TestOfManyFirstDevicesThatRaceOneIsEnrolled(t *testing.T) {
	s := shared(t)
	customer := s.unenrolled().CustomerID

	replies := drive.Race(t, 8, func(int) (*opsclient.EnrolDeviceReply, error) {
		_, public := drive.NewKey(t)
		return s.Ops(drive.Maker).EnrolDeviceWithResponse(t.Context(), customer, opsclient.NewDevice{PublicKeyPem: public})
	})

	assert.Equal(t, map[string]int{"201": 1, "202": 7}, drive.Tally(replies))
	assert.Len(t, s.devicesOf(customer), 1)
}

func TestASecondOperatorEnrolsADeviceOnceOrRefusesIt(t *testing.T) {
	s := shared(t)
	c, checker, ctx := s.NewCustomer(0), s.Ops(drive.Checker), t.Context()
	key, public := drive.NewKey(t)
	_, unwanted := drive.NewKey(t)
	once := client.IdempotencyKey(rand.Text())
	requested := s.enrol(c.CustomerID, public, once).JSON202

	approved := drive.Race(t, 4, func(int) (*opsclient.ApproveReply, error) {
		return checker.ApproveWithResponse(ctx, requested.ApprovalID)
	})

	require.Equal(t, map[string]int{"200": 4}, drive.Tally(approved))
	assert.Equal(t, "200", drive.Result(checker.RejectWithResponse(ctx, s.enrol(c.CustomerID, unwanted).JSON202.ApprovalID)))
	devices := s.devicesOf(c.CustomerID)
	require.Len(t, devices, 2)
	assert.Equal(t, requested.KeySha256, devices[0].KeySha256)
	assert.Equal(t, devices[0].DeviceID, s.enrol(c.CustomerID, public, once).JSON202.DeviceID, "a repeat gets the same request")
	drive.Must(client.Device{ID: approved[0].JSON200.DeviceID, Key: key}.SignIn(ctx, c.Write()))(t)
}

func TestACustomerAddsADeviceWithTheSignatureOfOneThatTheyHave(t *testing.T) {
	s := shared(t)
	c, ctx := s.ordinary(0), t.Context()
	key, public := drive.NewKey(t)
	_, thiefs := drive.NewKey(t)
	add := func(as *drive.Customer, public, signature string) *writeclient.AddDeviceReply {
		params := &writeclient.AddDeviceParams{}
		if signature != "" {
			params.DeviceSignature = &signature
		}
		return drive.Must(as.Write().AddDeviceWithResponse(ctx, params, writeclient.NewDevice{PublicKeyPem: public}))(t)
	}
	asked := add(c, public, "")
	require.Equal(t, "403 step_up_required", drive.Outcome(asked))
	toSign := asked.ApplicationProblemJSON403.ToSign
	signature := drive.Must(c.Device().Sign(toSign))(t)

	assert.Equal(t, "403 step_up_required", drive.Outcome(add(c, public, drive.Must(client.Device{Key: key}.Sign(toSign))(t))), "the new key cannot vouch for itself")
	assert.Equal(t, "403 step_up_required", drive.Outcome(add(c, thiefs, signature)), "a signature is for one key")
	assert.Equal(t, "403 risk_blocked", drive.Outcome(add(s.signIn(c, "remote_control"), public, signature)))
	added := add(c, public, signature)

	require.Equal(t, "201", drive.Outcome(added))
	assert.Equal(t, added.JSON201.DeviceID, add(c, public, signature).JSON201.DeviceID)
	assert.Equal(t, c.DeviceID, s.devicesOf(c.CustomerID)[0].EnrolledBy)
	drive.Must(client.Device{ID: added.JSON201.DeviceID, Key: key}.SignIn(ctx, c.Write()))(t)
	s.revokeDevice(c.CustomerID, added.JSON201.DeviceID)
	assert.Equal(t, "409 key_revoked", drive.Outcome(add(c, public, signature)))
}

func TestRevokingADeviceStopsWhatItLeftWaitingAndNothingElse(t *testing.T) {
	s := shared(t)
	stolen, to := s.NewCustomer(1000), s.NewCustomer(0)
	_, newPhone := s.otherDevice(stolen)
	left := []string{
		s.hold(stolen, to.Destination(), writeclient.HoldDelayed, time.Hour),
		s.hold(stolen, to.Destination(), writeclient.HoldEscrow, time.Hour),
		s.hold(stolen, elsewhere, writeclient.HoldDelayed, time.Hour),
		s.reviewed(stolen, stolen.Request(to.Destination(), 100)).TransferID,
	}
	wanted := s.hold(newPhone, to.Destination(), writeclient.HoldEscrow, time.Hour)

	revoked := s.revokeDevice(stolen.CustomerID, stolen.DeviceID)

	assert.ElementsMatch(t, left, revoked.StoppedTransferIds)
	for _, transfer := range left {
		s.becomes(newPhone, transfer, "FAILED risk_blocked")
		assert.True(t, slices.ContainsFunc(s.timeline(transfer, "operator"), func(item map[string]any) bool { return item["device_id"] == stolen.DeviceID }))
	}
	assert.Equal(t, [3]int64{1000, 900, 100}, money(newPhone))
	assert.Equal(t, "200", s.release(newPhone, wanted))
	assert.Empty(t, s.revokeDevice(stolen.CustomerID, stolen.DeviceID).StoppedTransferIds)
	s.CheckBooks()
}

// letIn has a customer add a device, and returns them signed in on it.
func (s scene) letIn(c *drive.Customer) *drive.Customer {
	s.t.Helper()
	key, public := drive.NewKey(s.t)
	wanted, ctx := writeclient.NewDevice{PublicKeyPem: public}, s.t.Context()
	toSign := drive.Must(c.Write().AddDeviceWithResponse(ctx, nil, wanted))(s.t).ApplicationProblemJSON403.ToSign
	added := drive.Must(c.Write().AddDeviceWithResponse(ctx, &writeclient.AddDeviceParams{DeviceSignature: new(drive.Must(c.Device().Sign(toSign))(s.t))}, wanted))(s.t)
	on := *c
	on.DeviceID = added.JSON201.DeviceID
	on.DeviceKeyPem = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: drive.Must(x509.MarshalPKCS8PrivateKey(key))(s.t)}))
	return s.signIn(&on)
}

func TestTheDevicesThatAStolenOneLetInGoWithIt(t *testing.T) {
	s := shared(t)
	old, to := s.NewCustomer(1000), s.NewCustomer(0)
	stolen, tablet := s.letIn(old), s.letIn(old)
	second := s.letIn(stolen)
	third := s.letIn(second)
	left := s.hold(third, to.Destination(), writeclient.HoldDelayed, time.Hour)
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).RetireDeviceWithResponse(t.Context(), old.CustomerID, old.DeviceID)))
	assert.Equal(t, "401 device_revoked", s.try(old, to.Destination(), 1))
	assert.Equal(t, "201", s.try(stolen, to.Destination(), 1))

	revoked := s.revokeDevice(old.CustomerID, stolen.DeviceID)

	assert.Equal(t, []string{second.DeviceID, third.DeviceID}, revoked.AlsoRevokedIds)
	assert.Equal(t, []string{left}, revoked.StoppedTransferIds)
	assert.Equal(t, "401 device_revoked", s.try(third, to.Destination(), 1))
	assert.Equal(t, "201", s.try(tablet, to.Destination(), 1))
}

func TestTheDelegatesThatAStolenDeviceNamedGoWithIt(t *testing.T) {
	s := shared(t)
	old, family, accomplice := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(0)
	stolen := s.letIn(old)
	grant := func(by, to *drive.Customer) string {
		return drive.Must(by.Write().GrantDelegationWithResponse(t.Context(), old.AccountID, nil,
			writeclient.Terms{CustomerID: to.CustomerID, Access: "send", DailyCap: 500}))(t).JSON201.DelegationID
	}
	spend := func(as *drive.Customer) string {
		return drive.Outcome(as.Send(rand.Text(), old.Request(as.Destination(), 1)))
	}
	grant(old, family)
	thiefs := grant(stolen, accomplice)
	require.Equal(t, "201", spend(accomplice))
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).RetireDeviceWithResponse(t.Context(), old.CustomerID, old.DeviceID)))

	revoked := s.revokeDevice(old.CustomerID, stolen.DeviceID)

	assert.Equal(t, []string{thiefs}, revoked.EndedDelegationIds)
	assert.Equal(t, "404 not_found", spend(accomplice))
	assert.Equal(t, "201", spend(family))
}

// A crash between a revocation and its clearing up leaves the ledger like this.
func TestNothingGoesForADeviceThatWasRevokedWithoutClearingUp(t *testing.T) {
	s := shared(t)
	stolen, to := s.NewCustomer(1000), s.NewCustomer(0)
	_, newPhone := s.otherDevice(stolen)
	escrow := s.hold(stolen, to.Destination(), writeclient.HoldEscrow, time.Hour)
	delayed := s.hold(stolen, to.Destination(), writeclient.HoldDelayed, time.Hour)
	device, due := drive.Must(id.Parse[id.Device](stolen.DeviceID))(t), drive.Must(id.Parse[id.Transfer](delayed))(t)

	drive.Must(s.Ledger().Exec(t.Context(), `
		WITH revoked AS (UPDATE devices SET revoked = true WHERE id = $1),
		     due AS (UPDATE transfers SET execute_at = now(), next_action_at = now() WHERE id = $2)
		UPDATE agenda SET due_at = now() WHERE transfer_id = $2`, device, due))(t)

	s.becomes(newPhone, delayed, "FAILED risk_blocked")
	assert.Equal(t, "409 not_releasable", s.release(newPhone, escrow))
	assert.Zero(t, to.Account().LedgerBalance)
}

func TestATokenThatNoLongerCountsUsesUpNoneOfItsCustomersAllowance(t *testing.T) {
	s := shared(t)
	const allowance = 5
	slow := s.instance(`profiles: {standard: {requests: {burst: 5, every: 1h}, rules: []}}`)
	for name, end := range map[string]func(stolen *drive.Customer){
		"revoked": func(stolen *drive.Customer) { s.revokeDevice(stolen.CustomerID, stolen.DeviceID) },
		"signed out": func(stolen *drive.Customer) {
			require.Equal(t, "204", drive.Result(stolen.Write().DeleteSessionWithResponse(t.Context())))
		},
	} {
		c, to := s.ordinary(100).WritingTo(slow), s.NewCustomer(0)
		_, newPhone := s.otherDevice(c)
		stolen := s.signIn(c)
		end(stolen)

		for range 4 * allowance {
			s.try(stolen, to.Destination(), 0) // refused before anything looks at the device
			s.try(stolen, to.Destination(), 1)
		}

		for range allowance {
			assert.Equal(t, "201", s.try(newPhone, to.Destination(), 1), name)
		}
		assert.Equal(t, "429 rate_limited", s.try(newPhone, to.Destination(), 1), name)
	}
}

func TestAnAccountStaysOpenWhileAnEscrowIsOnItsWayIn(t *testing.T) {
	s := shared(t)
	buyer, seller := s.NewCustomer(1000), s.NewCustomer(0)
	closeIt := func() string {
		return drive.Result(s.Ops(drive.Maker).CloseAccountWithResponse(t.Context(), seller.AccountID))
	}
	first, second := s.hold(buyer, seller.Destination(), writeclient.HoldEscrow, time.Hour), s.hold(buyer, seller.Destination(), writeclient.HoldEscrow, time.Hour)

	assert.Equal(t, "409 escrow_pending", closeIt())
	require.Equal(t, "200", s.cancel(seller, first))
	assert.Equal(t, "409 escrow_pending", closeIt())
	require.Equal(t, "200", s.cancel(seller, second))
	assert.Equal(t, "200", closeIt())
}
