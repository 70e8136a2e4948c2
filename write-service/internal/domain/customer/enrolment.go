package customer

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
)

const longestLabel = 100

// Enrolment is what a new device is enrolled with.
type Enrolment struct {
	Key       DeviceKey // that signs in
	StepUpKey DeviceKey // nil if Key signs step-ups too
	Label     string
}

// ParseEnrolment reads the members that every request for a new device has. Those that are nil were left out.
func ParseEnrolment(checks *problem.Checks, keyPEM string, stepUpKeyPEM, label *string) (e Enrolment) {
	var err error
	e.Key, err = ParseDeviceKey(keyPEM)
	checks.Field("public_key_pem", err)
	if stepUpKeyPEM != nil {
		if e.StepUpKey, err = ParseDeviceKey(*stepUpKeyPEM); e.StepUpKey.Is(e.Key) {
			err = errors.New("must be a different key from public_key_pem")
		}
		checks.Field("step_up_public_key_pem", err)
	}
	if label != nil {
		if e.Label = strings.TrimSpace(*label); typed.CheckLine(e.Label, longestLabel) != nil {
			checks.Field("label", fmt.Errorf("must be one line of 1 to %d characters", longestLabel))
		}
	}
	return e
}

// DeviceDetails is what is known of a device besides what a transfer reads. It has a row of
// its own so that transfers do not pay for it. A device that has none has the zero details.
type DeviceDetails struct {
	Device   id.Device
	Customer id.Customer
	Label    string // in a person's own words, so it is kept out of audit records and events
	// StepUpKey, if there is one, alone signs the device's step-ups. A phone cannot
	// ask to be unlocked for some uses of a key, and sign in with it unasked.
	StepUpKey DeviceKey
	RevokedAt *time.Time
	// EscrowsStand is set while only the customer has revoked the device. A sender
	// cannot cancel an escrow, and must not get one back by revoking their own phone.
	EscrowsStand bool
}
