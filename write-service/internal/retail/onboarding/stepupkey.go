package onboarding

import (
	"fmt"
	"net/netip"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

var errHasStepUpKey = problem.New(problem.Conflict, "has_step_up_key", "The device has a step-up key, which is never replaced. Enrol it as a new device, with new keys.")

// AddStepUpKey is the command that gives the caller's own device a step-up key, if it has none. It is
// the last step-up that the key which signs in can make.
type AddStepUpKey struct {
	Policy    *risk.Policy
	Caller    session.Caller
	Address   netip.Addr
	Key       customer.DeviceKey
	Signature session.Signature // of ToSign
}

// ToSign returns the text by which the device vouches for the key.
func (c *AddStepUpKey) ToSign() string {
	return fmt.Sprintf("step_up_key.%s.%s", c.Caller.Device, c.Key.Fingerprint())
}

// Need implements book.Command.
func (c *AddStepUpKey) Need(needs *book.Needs) {
	payment.NeedSessionFacts(needs, c.Policy, c.Caller, c.Address)
	NeedDevices(needs, c.Caller.Customer)
}

// Decide implements book.Command.
func (c *AddStepUpKey) Decide(b *book.Book) (customer.DeviceDetails, error) {
	owner, err := c.Caller.Admit(b)
	if err != nil {
		return customer.DeviceDetails{}, err
	}
	act := c.Caller.Origin().Does("device.add_step_up_key", audit.On(c.Caller.Device))
	details := DetailsOf(b, book.Devices.Get(b, c.Caller.Device))
	// A repeat needs no signature, since the one that it has is by a key that no longer counts.
	if !details.StepUpKey.Is(c.Key) {
		if err := c.check(b, owner, details); err != nil {
			b.Record(act.Declined(problem.CodeOf(err), c.Caller.Details()))
			return customer.DeviceDetails{}, err
		}
		details.StepUpKey = c.Key
		book.DeviceDetails.Put(b, details)
	}
	b.Record(act.Allowed(c.Caller.Details()))
	return details, nil
}

func (c *AddStepUpKey) check(b *book.Book, owner customer.Customer, details customer.DeviceDetails) error {
	if details.StepUpKey != nil {
		return errHasStepUpKey
	}
	if err := checkNeverSignsIn(b, owner.ID, c.Key); err != nil {
		return err
	}
	switch {
	case stopsTransfers(b, c.Policy, c.Caller, c.Address, owner):
		return errTooRisky
	case c.Signature != session.ValidSignature:
		return risk.ErrStepUp
	}
	return nil
}
