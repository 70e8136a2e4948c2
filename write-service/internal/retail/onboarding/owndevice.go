package onboarding

import (
	"fmt"
	"net/netip"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// maxOwnDevices bounds how many devices in force a customer can be given without two operators.
const maxOwnDevices = 20

var (
	errKeyRevoked     = problem.New(problem.Conflict, "key_revoked", "This key belongs to a device that was revoked. Make a new key.")
	errTooManyDevices = problem.New(problem.Conflict, "too_many_devices", fmt.Sprintf("A customer with %d devices cannot add another.", maxOwnDevices))
	errTooRisky       = problem.New(problem.Forbidden, risk.ErrBlocked.Code, "The bank does not allow a device or a key to be added from this session.")
)

// AddOwnDevice is the command by which a customer enrols a device, with the signature of the one that they are using.
type AddOwnDevice struct {
	Policy  *risk.Policy
	Caller  session.Caller
	Address netip.Addr
	ID      id.Device
	customer.Enrolment
	Signature session.Signature // of ToSign
}

// ToSign returns the text by which the caller's device vouches for the new keys.
func (c *AddOwnDevice) ToSign() string {
	text := fmt.Sprintf("device.%s.%s", c.Caller.Customer, c.Key.Fingerprint())
	if c.StepUpKey != nil {
		text += "." + c.StepUpKey.Fingerprint()
	}
	return text
}

// Need implements book.Command.
func (c *AddOwnDevice) Need(needs *book.Needs) {
	payment.NeedSessionFacts(needs, c.Policy, c.Caller, c.Address)
	NeedDevices(needs, c.Caller.Customer)
}

// Decide implements book.Command.
func (c *AddOwnDevice) Decide(b *book.Book) (customer.Device, error) {
	owner, err := c.Caller.Admit(b)
	if err != nil {
		return customer.Device{}, err
	}
	act := c.Caller.Origin().Does("device.enrol", audit.On(owner.ID))
	device, err := c.enrol(b, owner)
	if err != nil {
		b.Record(act.Declined(problem.CodeOf(err), c.Caller.Details()))
		return customer.Device{}, err
	}
	b.Record(act.Allowed(map[string]any{"session_id": c.Caller.ID, "device_id": device.ID}))
	return device, nil
}

func (c *AddOwnDevice) enrol(b *book.Book, owner customer.Customer) (customer.Device, error) {
	wanted := NewDevice{ID: c.ID, Customer: owner.ID, EnrolledBy: c.Caller.Device, Enrolment: c.Enrolment}
	if _, repeated := alreadyEnrolled(b, wanted); !repeated {
		if err := c.check(b, owner); err != nil {
			return customer.Device{}, err
		}
	}
	return Enrol(b, wanted)
}

func (c *AddOwnDevice) check(b *book.Book, owner customer.Customer) error {
	if err := checkRoomFor(b, owner.ID, c.Key); err != nil {
		return err
	}
	switch {
	// The new device will be graded afresh, so one whose transfers would be stopped must not be able to start again as another.
	case stopsTransfers(b, c.Policy, c.Caller, c.Address, owner):
		return errTooRisky
	case c.Signature != session.ValidSignature:
		return risk.ErrStepUp
	}
	return nil
}

// checkRoomFor accepts a key that has not been revoked, for a customer who can have another device.
func checkRoomFor(b *book.Book, owner id.Customer, key customer.DeviceKey) error {
	inForce := 0
	for _, d := range book.DevicesByCustomer.All(b, owner) {
		if !d.Revoked {
			inForce++
		}
	}
	if err := checkNotRevoked(b, owner, key); err != nil {
		return err
	}
	if inForce >= maxOwnDevices {
		return errTooManyDevices
	}
	return nil
}

// stopsTransfers reports whether a session's first transfer to someone would be reviewed or blocked.
func stopsTransfers(b *book.Book, policy *risk.Policy, caller session.Caller, address netip.Addr, owner customer.Customer) bool {
	facts := payment.SessionFacts(b, caller, address, owner)
	facts.Request, facts.Payer, facts.NewRecipient = transfer.Request{Currency: money.KRW}, owner.ID, true
	return policy.Assess(facts).Live.Grade.Above(risk.Challenge)
}
