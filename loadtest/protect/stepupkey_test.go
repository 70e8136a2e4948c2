package protect_test

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// withStepUpKey gives a customer's device a step-up key, and returns the device and the key's public half.
func (s scene) withStepUpKey(c *drive.Customer) (device client.Device, public string) {
	s.t.Helper()
	device = c.Device()
	device.StepUpKey, public = drive.NewKey(s.t)
	require.NoError(s.t, s.app(device).AddStepUpKey(s.t.Context()))
	return device, public
}

func TestOnceADeviceHasAStepUpKeyNoOtherPassesAnyStepUp(t *testing.T) {
	s := shared(t)
	c, friend, ctx := s.ordinary(1000), s.NewCustomer(0), t.Context()
	tablet := s.letIn(c)
	device, _ := s.withStepUpKey(c)
	_, another := drive.NewKey(t)
	key := rand.Text()

	for name, try := range map[string]func(signature *string) (outcome string, asked *writeclient.StepUp){
		"a transfer": func(signature *string) (string, *writeclient.StepUp) {
			reply := drive.Must(c.Write().CreateTransferWithResponse(ctx,
				&writeclient.CreateTransferParams{IdempotencyKey: key, TransferSignature: signature}, c.Request(friend.Destination(), 1)))(t)
			return drive.Outcome(reply), reply.ApplicationProblemJSON403
		},
		"a delegation": func(signature *string) (string, *writeclient.StepUp) {
			reply := drive.Must(c.Write().GrantDelegationWithResponse(ctx, c.AccountID,
				&writeclient.GrantDelegationParams{DelegationSignature: signature}, writeclient.Terms{CustomerID: friend.CustomerID, Access: "view"}))(t)
			return drive.Outcome(reply), reply.ApplicationProblemJSON403
		},
		"a new device": func(signature *string) (string, *writeclient.StepUp) {
			reply := drive.Must(c.Write().AddDeviceWithResponse(ctx, &writeclient.AddDeviceParams{DeviceSignature: signature}, writeclient.NewDevice{PublicKeyPem: another}))(t)
			return drive.Outcome(reply), reply.ApplicationProblemJSON403
		},
		"a revocation": func(signature *string) (string, *writeclient.StepUp) {
			reply := drive.Must(c.Write().RevokeDeviceWithResponse(ctx, tablet.DeviceID, &writeclient.RevokeDeviceParams{DeviceSignature: signature}))(t)
			return drive.Outcome(reply), reply.ApplicationProblemJSON403
		},
	} {
		_, asked := try(nil)
		require.NotNil(t, asked, name)
		silent, _ := try(new(drive.Must(device.Sign(asked.ToSign))(t)))
		unlocked, _ := try(new(drive.Must(device.SignStepUp(asked.ToSign))(t)))

		assert.Equal(t, "403 step_up_required", silent, name)
		assert.Contains(t, []string{"201", "204"}, unlocked, name)
	}

	app := client.NewApp(client.Config{
		WriteURL: "http://" + s.Addresses.Write, Device: device, Signatures: client.SignatureFolder(t.TempDir()),
		Confirm: func(context.Context, writeclient.TransferRequest) error { return nil },
	})
	assert.EqualValues(t, "POSTED", drive.Must(app.Send(ctx, client.NewKey(), c.Request(s.NewCustomer(0).Destination(), 1)))(t).Status)
}

func TestAStepUpKeyNeverSignsInAndIsNeverReplaced(t *testing.T) {
	s := shared(t)
	c, ctx := s.ordinary(0), t.Context()
	tablet := s.letIn(c)
	other, otherPublic := drive.NewKey(t)
	assert.Equal(t, "403 step_up_required", drive.Result(c.Write().AddStepUpKeyWithResponse(ctx, nil, writeclient.StepUpKey{StepUpPublicKeyPem: otherPublic})))
	assert.Equal(t, "403 risk_blocked", drive.Result(s.signIn(c, "remote_control").Write().AddStepUpKeyWithResponse(ctx, nil, writeclient.StepUpKey{StepUpPublicKeyPem: otherPublic})))
	for _, signsIn := range []*drive.Customer{c, tablet} {
		require.ErrorContains(t, s.app(client.Device{ID: c.DeviceID, Key: c.Device().Key, StepUpKey: signsIn.Device().Key}).AddStepUpKey(ctx), "key_in_use")
	}
	device, public := s.withStepUpKey(c)

	require.NoError(t, s.app(device).AddStepUpKey(ctx), "a repeat")
	require.ErrorContains(t, s.app(client.Device{ID: device.ID, Key: device.Key, StepUpKey: other}).AddStepUpKey(ctx), "has_step_up_key")
	_, err := client.Device{ID: device.ID, Key: device.StepUpKey}.SignIn(ctx, c.Write())
	require.ErrorContains(t, err, "invalid_signature")
	for name, wanted := range map[string]client.NewDevice{
		"as another device's key for signing in": {Key: &device.StepUpKey.PublicKey},
		"by enrolling the same device again":     {Key: &device.Key.PublicKey, StepUpKey: &other.PublicKey},
		"with a silent key as the step-up key":   {Key: &other.PublicKey, StepUpKey: &device.Key.PublicKey},
	} {
		_, err := s.app(device).AddDevice(ctx, wanted)
		require.ErrorContains(t, err, "key_in_use", name)
	}
	requested := drive.Must(s.Ops(drive.Maker).EnrolDeviceWithResponse(ctx, c.CustomerID, opsclient.NewDevice{PublicKeyPem: public}))(t).JSON202
	assert.Equal(t, "409 key_enrolled", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, requested.ApprovalID)))
	assert.Len(t, s.ownDevices(c), 2)
}

func TestOfStepUpKeysThatRaceOneIsKept(t *testing.T) {
	s := shared(t)
	c := s.NewCustomer(0)
	bodies, params := make([]writeclient.StepUpKey, 6), make([]writeclient.AddStepUpKeyParams, 6)
	for i := range bodies {
		_, bodies[i].StepUpPublicKeyPem = drive.NewKey(t)
		toSign := drive.Must(c.Write().AddStepUpKeyWithResponse(t.Context(), nil, bodies[i]))(t).ApplicationProblemJSON403.ToSign
		params[i].DeviceSignature = new(drive.Must(c.Device().Sign(toSign))(t))
	}

	replies := drive.Race(t, len(bodies), func(i int) (*writeclient.AddStepUpKeyReply, error) {
		return c.Write().AddStepUpKeyWithResponse(t.Context(), &params[i], bodies[i])
	})

	assert.Equal(t, map[string]int{"204": 1, "409 has_step_up_key": 5}, drive.Tally(replies))
}

func TestTheSignatureThatEnrolsADeviceCoversBothItsKeys(t *testing.T) {
	s := shared(t)
	c, ctx := s.NewCustomer(0), t.Context()
	_, public := drive.NewKey(t)
	_, stepUp := drive.NewKey(t)
	_, thiefs := drive.NewKey(t)
	wanted, once := writeclient.NewDevice{PublicKeyPem: public, StepUpPublicKeyPem: stepUp, Label: "Tablet"}, client.IdempotencyKey(rand.Text())
	toSign := drive.Must(c.Write().AddDeviceWithResponse(ctx, nil, wanted, once))(t).ApplicationProblemJSON403.ToSign
	signed := &writeclient.AddDeviceParams{DeviceSignature: new(drive.Must(c.Device().Sign(toSign))(t))}

	for _, swapped := range []string{"", thiefs} {
		assert.Equal(t, "403 step_up_required", drive.Result(c.Write().AddDeviceWithResponse(ctx, signed, writeclient.NewDevice{PublicKeyPem: public, StepUpPublicKeyPem: swapped})))
	}
	replies := drive.Race(t, 4, func(int) (*writeclient.AddDeviceReply, error) {
		return c.Write().AddDeviceWithResponse(ctx, signed, wanted, once)
	})

	assert.Equal(t, map[string]int{"201": 4}, drive.Tally(replies))
	devices := s.ownDevices(c)
	require.Len(t, devices, 2)
	assert.Equal(t, strings.Join([]string{"device", c.CustomerID, devices[0].KeySha256, devices[0].StepUpKeySha256}, "."), toSign)
}
