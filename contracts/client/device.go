package client

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// Device is an enrolled device with its P-256 keys.
type Device struct {
	ID  string
	Key *ecdsa.PrivateKey
	// StepUpKey, if the device has one, signs step-ups in place of Key, which then only signs in.
	StepUpKey *ecdsa.PrivateKey
}

// Sign returns Key's signature of a text, in the form that the API takes.
func (d Device) Sign(text string) (string, error) { return sign(d.Key, text) }

// SignStepUp returns the signature that passes a step-up: StepUpKey's, or Key's if there is none.
func (d Device) SignStepUp(text string) (string, error) {
	return sign(cmp.Or(d.StepUpKey, d.Key), text)
}

func sign(key *ecdsa.PrivateKey, text string) (string, error) {
	digest := sha256.Sum256([]byte(text))
	signature, err := ecdsa.SignASN1(rand.Reader, key, digest[:])
	return base64.StdEncoding.EncodeToString(signature), err
}

// SignIn answers a challenge, and returns the new session. Risk signals are what
// the app has noticed about the device, such as "rooted".
func (d Device) SignIn(ctx context.Context, api *writeclient.ClientWithResponses, riskSignals ...string) (writeclient.Session, error) {
	asked, err := api.CreateChallengeWithResponse(ctx, writeclient.CreateChallengeJSONRequestBody{DeviceID: d.ID})
	if err != nil {
		return writeclient.Session{}, err
	}
	if asked.JSON200 == nil {
		return writeclient.Session{}, fmt.Errorf("ask for a challenge: %w", problemOf(asked.HTTPResponse, asked.Body))
	}
	signature, err := d.Sign(asked.JSON200.Challenge)
	if err != nil {
		return writeclient.Session{}, err
	}
	started, err := api.CreateSessionWithResponse(ctx, writeclient.CreateSessionJSONRequestBody{
		DeviceID: d.ID, Challenge: asked.JSON200.Challenge, Signature: signature, RiskSignals: riskSignals,
	})
	if err != nil {
		return writeclient.Session{}, err
	}
	if started.JSON201 == nil {
		return writeclient.Session{}, fmt.Errorf("sign in: %w", problemOf(started.HTTPResponse, started.Body))
	}
	return *started.JSON201, nil
}
