package protect_test

import (
	"crypto/rand"
	"strings"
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

// app returns the Go client on a device.
func (s scene) app(device client.Device) *client.App {
	return client.NewApp(client.Config{WriteURL: "http://" + s.Addresses.Write, ReadURL: "http://" + s.Addresses.Read, Device: device})
}

// on returns a customer signed in on one of their devices.
func (s scene) on(c *drive.Customer, device client.Device) *drive.Customer {
	s.t.Helper()
	return c.WithToken(drive.Must(device.SignIn(s.t.Context(), c.Write()))(s.t).Token)
}

func (s scene) ownDevices(c *drive.Customer) []writeclient.Device {
	s.t.Helper()
	listed := drive.Must(c.Write().ListDevicesWithResponse(s.t.Context(), nil))(s.t)
	require.Equal(s.t, "200", drive.Outcome(listed))
	return listed.JSON200.Items
}

// isLockedOut checks a revoked device's token on both services, and its key.
func (s scene) isLockedOut(c *drive.Customer) {
	s.t.Helper()
	ctx := s.t.Context()
	assert.Equal(s.t, "401 device_revoked", drive.Result(c.Write().ListDevicesWithResponse(ctx, nil)))
	assert.Equal(s.t, "401 device_revoked", drive.Result(c.Write().GetMeWithResponse(ctx)))
	drive.Eventually(s.t, func(collect *assert.CollectT) {
		assert.Equal(collect, "401 device_revoked", drive.Result(c.Read().GetBalanceWithResponse(ctx, c.AccountID, nil)))
	})
	_, err := c.Device().SignIn(ctx, c.Write())
	assert.ErrorContains(s.t, err, "device_revoked")
}

func TestACustomerMovesToANewPhoneWithTheOldOnesSignature(t *testing.T) {
	s := shared(t)
	old, to, ctx := s.NewCustomer(1000), s.NewCustomer(0), t.Context()
	tablet := s.letIn(old)
	key, _ := drive.NewKey(t)
	label := `<b>민수</b>'s phone ` + rand.Text()
	wanted := client.NewDevice{Key: &key.PublicKey, Label: " " + label}
	phone := client.Device{ID: drive.Must(s.app(old.Device()).AddDevice(ctx, wanted))(t), Key: key}
	assert.Equal(t, phone.ID, drive.Must(s.app(old.Device()).AddDevice(ctx, wanted))(t), "as after a lost reply")
	_, err := s.app(old.Device()).AddDevice(ctx, client.NewDevice{Key: &key.PublicKey, Label: "Another"})
	require.ErrorContains(t, err, "key_in_use")
	assert.Nil(t, s.ownDevices(old)[0].LastSignedInAt)
	left := s.hold(old, to.Destination(), writeclient.HoldDelayed, time.Hour)
	before := time.Now().Truncate(time.Second)
	moved := s.on(old, phone)

	require.NoError(t, s.app(phone).RevokeDevice(ctx, old.DeviceID, true))

	s.isLockedOut(old)
	s.becomes(moved, left, "FAILED risk_blocked")
	assert.EqualValues(t, 999, moved.Balance(moved.Pay(to, 1).SourceVersion).AvailableBalance)
	assert.Equal(t, "201", s.try(tablet, to.Destination(), 1))

	devices := s.ownDevices(moved)
	require.Len(t, devices, 3)
	assert.Equal(t, []bool{true, false, false}, []bool{devices[0].Current, devices[1].Current, devices[2].Current})
	assert.Equal(t, []bool{false, false, true}, []bool{devices[0].Revoked, devices[1].Revoked, devices[2].Revoked})
	assert.Equal(t, []string{phone.ID, label, old.DeviceID}, []string{devices[0].DeviceID, devices[0].Label, devices[0].EnrolledBy})
	assert.WithinRange(t, *devices[0].LastSignedInAt, before.Add(-time.Second), time.Now())
	assert.WithinRange(t, *devices[2].RevokedAt, devices[0].EnrolledAt, time.Now())
	assert.Equal(t, writeclient.Me{CustomerID: old.CustomerID, Name: "Sandbox Customer", AccountIds: []string{old.AccountID}, Device: devices[0], BankCode: "097", TimeZone: "Asia/Seoul"},
		*drive.Must(moved.Write().GetMeWithResponse(ctx))(t).JSON200)

	first := drive.Must(moved.Write().ListDevicesWithResponse(ctx, &writeclient.ListDevicesParams{Limit: new(2)}))(t).JSON200
	assert.Equal(t, devices[2:], drive.Must(moved.Write().ListDevicesWithResponse(ctx, &writeclient.ListDevicesParams{Cursor: first.NextCursor}))(t).JSON200.Items)

	assert.Equal(t, label, drive.Must(s.Ops(drive.Maker).GetCustomerWithResponse(ctx, old.CustomerID))(t).JSON200.Devices[0].Label)
	assert.Empty(t, s.devicesOf(old.CustomerID)[0].Label, "support sees no free text")
	assert.Equal(t, []int{0}, drive.Column[int](s.Bank, `SELECT count(*) FROM audit_events WHERE details::text LIKE '%' || $1 || '%'`, label[len(label)-26:]))
}

func TestTwoOperatorsGiveANewPhoneToACustomerWhoseOldOneIsGone(t *testing.T) {
	s := shared(t)
	gone, to, ctx := s.NewCustomer(1000), s.NewCustomer(0), t.Context()
	key, public := drive.NewKey(t)
	stepUpKey, stepUpPublic := drive.NewKey(t)
	wanted, once := opsclient.NewDevice{PublicKeyPem: public, StepUpPublicKeyPem: stepUpPublic, Label: "New phone"}, client.IdempotencyKey(rand.Text())
	requested := drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(ctx, gone.CustomerID, wanted, once))(t).JSON202
	assert.Equal(t, requested, drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(ctx, gone.CustomerID, wanted, once))(t).JSON202)
	approved := drive.Must(s.Ops(drive.Checker).ApproveWithResponse(ctx, requested.ApprovalID))(t).JSON200
	phone := client.Device{ID: approved.DeviceID, Key: key, StepUpKey: stepUpKey}

	require.NoError(t, s.app(phone).RevokeDevice(ctx, gone.DeviceID, false))

	s.isLockedOut(gone)
	back := s.on(gone, phone)
	assert.EqualValues(t, 999, back.Balance(back.Pay(to, 1).SourceVersion).LedgerBalance)
	enrolled := s.ownDevices(back)[0]
	assert.Len(t, enrolled.StepUpKeySha256, 64)
	assert.Equal(t, []string{"New phone", enrolled.KeySha256, enrolled.StepUpKeySha256}, []string{enrolled.Label, requested.KeySha256, requested.StepUpKeySha256})
}

func TestAStolenPhoneTakesWhatItLetInWithItButNotThePhoneThatRevokesIt(t *testing.T) {
	s := shared(t)
	stolen, accomplice, ctx := s.NewCustomer(1000), s.NewCustomer(0), t.Context()
	kept, thiefs := s.letIn(stolen), s.letIn(stolen)
	watch := s.letIn(kept)
	left := s.hold(thiefs, accomplice.Destination(), writeclient.HoldDelayed, time.Hour)
	require.Equal(t, "201", drive.Result(stolen.Write().GrantDelegationWithResponse(ctx, stolen.AccountID, nil,
		writeclient.Terms{CustomerID: accomplice.CustomerID, Access: "send", DailyCap: 500})))
	signature := drive.Must(kept.Device().Sign("revoke." + stolen.DeviceID + ".lost"))(t)

	replies := drive.Race(t, 4, func(int) (*writeclient.RevokeDeviceReply, error) {
		return kept.Write().RevokeDeviceWithResponse(ctx, stolen.DeviceID, &writeclient.RevokeDeviceParams{DeviceSignature: &signature})
	})

	assert.Equal(t, map[string]int{"204": 4}, drive.Tally(replies))
	s.isLockedOut(stolen)
	s.isLockedOut(thiefs)
	s.becomes(kept, left, "FAILED risk_blocked")
	assert.Equal(t, "404 not_found", drive.Outcome(accomplice.Send(rand.Text(), stolen.Request(accomplice.Destination(), 1))))
	assert.Equal(t, "201", s.try(watch, accomplice.Destination(), 1))
}

func TestOnlyTheBanksRevocationFailsAnEscrow(t *testing.T) {
	s := shared(t)
	buyer, seller, ctx := s.NewCustomer(1000), s.NewCustomer(0), t.Context()
	newPhone := s.letIn(buyer)
	paid, stolen := s.hold(buyer, seller.Destination(), writeclient.HoldEscrow, time.Hour), s.hold(buyer, seller.Destination(), writeclient.HoldEscrow, time.Hour)

	require.Equal(t, "204", drive.Result(buyer.Write().RevokeDeviceWithResponse(ctx, buyer.DeviceID, nil)))
	require.Equal(t, "401 device_revoked", drive.Result(buyer.Write().RevokeDeviceWithResponse(ctx, buyer.DeviceID, nil)))

	s.becomes(newPhone, stolen, "RESERVED")
	assert.Equal(t, "200", s.release(newPhone, paid))
	assert.Positive(t, seller.Account().LedgerBalance)
	assert.Equal(t, []string{stolen}, s.reportStolen(buyer.CustomerID, buyer.DeviceID).JSON200.StoppedTransferIds)
}

func TestOfTwoPhonesThatRevokeEachOtherOneIsLeft(t *testing.T) {
	s := shared(t)
	first := s.NewCustomer(0)
	phones := []*drive.Customer{first, s.letIn(first)}

	replies := drive.Race(t, 2, func(i int) (*writeclient.RevokeDeviceReply, error) {
		other := phones[1-i].DeviceID
		signature, _ := phones[i].Device().Sign("revoke." + other + ".lost") // without it, the tally is wrong
		return phones[i].Write().RevokeDeviceWithResponse(t.Context(), other, &writeclient.RevokeDeviceParams{DeviceSignature: &signature})
	})

	assert.Equal(t, map[string]int{"204": 1, "401 device_revoked": 1}, drive.Tally(replies))
}

func TestATokenAloneRevokesNoDeviceButItsOwn(t *testing.T) {
	s := shared(t)
	c, stranger, ctx := s.NewCustomer(1000), s.NewCustomer(0), t.Context()
	tablet := s.letIn(c)
	revoke := func(device string, params writeclient.RevokeDeviceParams) string {
		return drive.Result(c.Write().RevokeDeviceWithResponse(ctx, device, &params))
	}
	asReplaced := drive.Must(c.Device().Sign("revoke." + tablet.DeviceID + ".replaced"))(t)
	left := s.hold(c, stranger.Destination(), writeclient.HoldDelayed, time.Hour)

	assert.Equal(t, "403 step_up_required", revoke(tablet.DeviceID, writeclient.RevokeDeviceParams{}))
	assert.Equal(t, "403 step_up_required", revoke(tablet.DeviceID, writeclient.RevokeDeviceParams{Replaced: new(true)}))
	assert.Equal(t, "403 step_up_required", revoke(tablet.DeviceID, writeclient.RevokeDeviceParams{DeviceSignature: &asReplaced}), "a signature says why")
	assert.Equal(t, "403 step_up_required", revoke(c.DeviceID, writeclient.RevokeDeviceParams{Replaced: new(false)}), "which would take the tablet too")
	for _, other := range []string{stranger.DeviceID, id.New[id.Device]().String(), "nonsense"} {
		assert.Equal(t, "404 not_found", revoke(other, writeclient.RevokeDeviceParams{}))
		require.ErrorContains(t, s.app(c.Device()).RevokeDevice(ctx, other, false), "not_found")
	}
	assert.Equal(t, "204", revoke(c.DeviceID, writeclient.RevokeDeviceParams{}))

	s.becomes(tablet, left, "FAILED risk_blocked")
	require.NoError(t, s.app(c.Device()).RevokeDevice(ctx, c.DeviceID, true), "a repeat")
	assert.False(t, s.ownDevices(stranger)[0].Revoked)
}

func TestADeviceThatRevokesItselfAgainFinishesWhatWasCutShort(t *testing.T) {
	s := shared(t)
	c, to := s.NewCustomer(1000), s.NewCustomer(0)
	s.hold(c, to.Destination(), writeclient.HoldDelayed, time.Hour)
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE devices SET revoked = true WHERE id = $1`, drive.Must(id.Parse[id.Device](c.DeviceID))(t)))(t)

	assert.Equal(t, "401 device_revoked", drive.Result(c.Write().RevokeDeviceWithResponse(t.Context(), c.DeviceID, nil)))

	assert.EqualValues(t, 1000, c.Account().AvailableBalance)
}

func TestABadEnrolmentIsRefusedByName(t *testing.T) {
	s := shared(t)
	c, ctx := s.NewCustomer(0), t.Context()
	_, public := drive.NewKey(t)
	for _, bad := range []struct{ field, label, stepUpKey string }{
		{field: "label", label: " "},
		{field: "label", label: "two\nlines"},
		{field: "label", label: strings.Repeat("가", 101)},
		{field: "step_up_public_key_pem", stepUpKey: "a key"},
		{field: "step_up_public_key_pem", stepUpKey: public + "\n"},
	} {
		want := "400 invalid_request " + bad.field
		assert.Equal(t, want, drive.Result(c.Write().AddDeviceWithResponse(ctx, nil,
			writeclient.NewDevice{PublicKeyPem: public, Label: bad.label, StepUpPublicKeyPem: bad.stepUpKey})))
		assert.Equal(t, want, drive.Result(s.Ops(drive.Maker).EnrolDeviceWithResponse(ctx, c.CustomerID,
			opsclient.NewDevice{PublicKeyPem: public, Label: bad.label, StepUpPublicKeyPem: bad.stepUpKey})))
	}
}
