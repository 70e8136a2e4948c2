package onboarding

import (
	"bytes"
	"fmt"
	"net/netip"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// maxOwnDevices bounds how many devices in force a customer can give themselves.
const maxOwnDevices = 20

var (
	errKeyRevoked     = problem.New(problem.Conflict, "key_revoked", "This key belongs to a device that was revoked. Make a new key.")
	errTooManyDevices = problem.New(problem.Conflict, "too_many_devices", fmt.Sprintf("A customer with %d devices cannot add another.", maxOwnDevices))
	errTooRisky       = problem.New(problem.Forbidden, risk.ErrBlocked.Code, "The bank does not allow a device to be added from this session.")
)

// AddOwnDevice is the command by which a customer enrols a device, with the signature of the one that they are using.
type AddOwnDevice struct {
	Policy    *risk.Policy
	Caller    session.Caller
	Address   netip.Addr
	ID        id.Device
	Key       customer.DeviceKey
	Signature session.Signature // of ToSign

	Device customer.Device
}

// ToSign returns the text by which the caller's device vouches for the new key.
func (c *AddOwnDevice) ToSign() string {
	return fmt.Sprintf("device.%s.%s", c.Caller.Customer, c.Key.Fingerprint())
}

// Need implements book.Command.
func (c *AddOwnDevice) Need(needs *book.Needs) {
	payment.NeedSessionFacts(needs, c.Policy, c.Caller, c.Address)
	NeedDevices(needs, c.Caller.Customer)
}

// Decide implements book.Command.
func (c *AddOwnDevice) Decide(b *book.Book) error {
	owner, err := c.Caller.Admit(b)
	if err != nil {
		return err
	}
	act := c.Caller.Origin().Does("device.enrol", audit.On(owner.ID))
	wanted := customer.Device{ID: c.ID, Customer: owner.ID, Key: c.Key, EnrolledBy: c.Caller.Device}
	if _, repeated := alreadyEnrolled(b, wanted); !repeated {
		if err := c.check(b, owner); err != nil {
			b.Record(act.Declined(problem.CodeOf(err), c.Caller.Details()))
			return err
		}
	}
	c.Device = Enrol(b, wanted)
	b.Record(act.Allowed(map[string]any{"session_id": c.Caller.ID, "device_id": c.Device.ID}))
	return nil
}

func (c *AddOwnDevice) check(b *book.Book, owner customer.Customer) error {
	inForce := 0
	for _, d := range b.DevicesOf(owner.ID) {
		switch {
		case !d.Revoked:
			inForce++
		case bytes.Equal(d.Key, c.Key):
			return errKeyRevoked // or a signature that was kept could undo the revocation
		}
	}
	// The new device will be graded afresh, so one whose transfers would be stopped must not be able to start again as another.
	facts := payment.SessionFacts(b, c.Caller, c.Address, owner)
	facts.Request, facts.Payer, facts.NewRecipient = transfer.Request{Currency: money.KRW}, owner.ID, true
	switch {
	case inForce >= maxOwnDevices:
		return errTooManyDevices
	case c.Policy.Assess(facts).Live.Grade.Above(risk.Challenge):
		return errTooRisky
	case c.Signature != session.Genuine:
		return risk.ErrStepUp
	}
	return nil
}
