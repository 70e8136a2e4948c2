package main

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
)

// revokesOwnDevice says which of the doomed have a second phone, from which they revoke their first.
func revokesOwnDevice(number int) bool { return number%3 == 0 }

// addSecondPhone enrols a phone that has a step-up key, with the signature of the customer's first.
func (c *clients) addSecondPhone(ctx context.Context, owner *customer) error {
	first, err := sandbox.DeviceOf(owner.Customer)
	key, keyErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	stepUpKey, stepUpErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := cmp.Or(err, keyErr, stepUpErr); err != nil {
		return err
	}
	owner.secondPhone = client.Device{Key: key, StepUpKey: stepUpKey}
	app := client.NewApp(client.Config{WriteURL: c.bank.writers[0].url, Device: first, HTTP: patient})
	owner.secondPhone.ID, err = app.AddDevice(ctx, client.NewDevice{Key: &key.PublicKey, StepUpKey: &stepUpKey.PublicKey, Label: "Second phone"})
	return err
}

// revokeFirstPhone signs in on the second phone, and reports the first as lost.
func (c *clients) revokeFirstPhone(ctx context.Context, owner *customer, instance int) (*writeclient.RevokeDeviceReply, error) {
	api := c.writeAPI(owner, instance)
	session, signInErr := owner.secondPhone.SignIn(ctx, api)
	signature, err := owner.secondPhone.SignStepUp("revoke." + owner.DeviceID + ".lost")
	if err := cmp.Or(signInErr, err); err != nil {
		return nil, err
	}
	return api.RevokeDeviceWithResponse(ctx, owner.DeviceID, &writeclient.RevokeDeviceParams{DeviceSignature: &signature}, client.Bearer(session.Token))
}
