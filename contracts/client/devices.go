package client

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// These calls sign their step-ups without asking Config.Confirm, so have the customer agree first.
// Each works out the text to sign for itself, and is safe to make again after any error.

// NewDevice is the public half of a device that is to be enrolled. Only Key is required.
type NewDevice struct {
	Key, StepUpKey *ecdsa.PublicKey
	Label          string
}

// AddDevice enrols another of the customer's devices, and returns its id.
func (a *App) AddDevice(ctx context.Context, device NewDevice) (string, error) {
	me, err := a.Write.GetMeWithResponse(ctx)
	if err != nil {
		return "", err
	}
	if me.JSON200 == nil {
		return "", problemOf(me.HTTPResponse, me.Body)
	}
	key, err := encodeKey(device.Key)
	if err != nil {
		return "", err
	}
	wanted, toSign := writeclient.NewDevice{PublicKeyPem: key.pem, Label: device.Label}, "device."+me.JSON200.CustomerID+"."+key.fingerprint
	if device.StepUpKey != nil {
		if key, err = encodeKey(device.StepUpKey); err != nil {
			return "", err
		}
		wanted.StepUpPublicKeyPem, toSign = key.pem, toSign+"."+key.fingerprint
	}
	signature, err := a.config.Device.SignStepUp(toSign)
	if err != nil {
		return "", err
	}
	reply, err := a.Write.AddDeviceWithResponse(ctx, &writeclient.AddDeviceParams{DeviceSignature: &signature}, wanted, IdempotencyKey(NewKey()))
	if err != nil {
		return "", err
	}
	if reply.JSON201 == nil {
		return "", problemOf(reply.HTTPResponse, reply.Body)
	}
	return reply.JSON201.DeviceID, nil
}

// AddStepUpKey gives the bank the StepUpKey of Config.Device, which was enrolled without one.
func (a *App) AddStepUpKey(ctx context.Context) error {
	device := a.config.Device
	if device.StepUpKey == nil {
		return errors.New("the device has no StepUpKey to add")
	}
	key, keyErr := encodeKey(&device.StepUpKey.PublicKey)
	signature, err := device.Sign("step_up_key." + device.ID + "." + key.fingerprint)
	if err := cmp.Or(keyErr, err); err != nil {
		return err
	}
	reply, err := a.Write.AddStepUpKeyWithResponse(ctx, &writeclient.AddStepUpKeyParams{DeviceSignature: &signature}, writeclient.StepUpKey{StepUpPublicKeyPem: key.pem})
	if err == nil && reply.StatusCode() != http.StatusNoContent {
		return problemOf(reply.HTTPResponse, reply.Body)
	}
	return err
}

// RevokeDevice revokes one of the customer's devices. Unless it was only replaced,
// the other devices and the delegates that it let in go with it.
func (a *App) RevokeDevice(ctx context.Context, device string, replaced bool) error {
	why := "lost"
	if replaced {
		why = "replaced"
	}
	signature, err := a.config.Device.SignStepUp("revoke." + device + "." + why)
	if err != nil {
		return err
	}
	reply, err := a.Write.RevokeDeviceWithResponse(ctx, device, &writeclient.RevokeDeviceParams{Replaced: &replaced, DeviceSignature: &signature})
	if refusal, refused := errors.AsType[*Problem](err); refused && refusal.Code == "device_revoked" && device == a.config.Device.ID {
		return nil // an earlier try has done it
	}
	if err == nil && reply.StatusCode() != http.StatusNoContent {
		return problemOf(reply.HTTPResponse, reply.Body)
	}
	return err
}

// encodedKey is a public key as a request has it, and as a text to sign does.
type encodedKey struct{ pem, fingerprint string }

func encodeKey(key *ecdsa.PublicKey) (encodedKey, error) {
	if key == nil {
		return encodedKey{}, errors.New("the device has no Key")
	}
	der, err := x509.MarshalPKIXPublicKey(key)
	return encodedKey{string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})), fmt.Sprintf("%x", sha256.Sum256(der))}, err
}
