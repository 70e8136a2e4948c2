package onboarding

import (
	"cmp"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// ErrNotBrandNew is why one operator cannot enrol a customer's device alone.
var ErrNotBrandNew = problem.New(problem.Forbidden, "forbidden", "Only a brand-new customer's first device is enrolled by one person.")

var (
	errKeyEnrolled = problem.New(problem.Conflict, "key_in_use", "This key already signs in, on a device that has another label or step-up key.")
	errStepUpOnly  = problem.New(problem.Conflict, "key_in_use", "This key is a device's step-up key, and so can never sign in.")
	errSignsIn     = problem.New(problem.Conflict, "key_in_use", "This key is one that a device signs in with, and so cannot be a step-up key.")
)

// NeedDevices adds a customer with all their devices.
func NeedDevices(needs *book.Needs, owner id.Customer) {
	book.Customers.Need(needs, owner)
	book.DevicesByCustomer.Need(needs, owner)
	book.DeviceDetailsByCustomer.Need(needs, owner)
	book.StandingOrdersByCustomer.Need(needs, owner) // which a revocation pauses
}

// DetailsOf returns the details of one of the devices that NeedDevices added.
func DetailsOf(b *book.Book, device customer.Device) customer.DeviceDetails {
	for _, details := range book.DeviceDetailsByCustomer.All(b, device.Customer) {
		if details.Device == device.ID {
			return details
		}
	}
	return customer.DeviceDetails{Device: device.ID, Customer: device.Customer}
}

// NewDevice is a device that is to be enrolled.
type NewDevice struct {
	ID         id.Device
	Customer   id.Customer
	EnrolledBy id.Device // whose signature lets it in, or the zero id
	customer.Enrolment
}

// Enrol lets a device sign in as its customer. If its key already can, it returns that device instead.
func Enrol(b *book.Book, wanted NewDevice) (customer.Device, error) {
	if err := book.Customers.Get(b, wanted.Customer).CheckActive(); err != nil {
		return customer.Device{}, err
	}
	if same, enrolled := alreadyEnrolled(b, wanted); enrolled {
		details := DetailsOf(b, same)
		differs := wanted.Label != "" && wanted.Label != details.Label || wanted.StepUpKey != nil && !wanted.StepUpKey.Is(details.StepUpKey)
		if differs && same.ID != wanted.ID {
			return customer.Device{}, errKeyEnrolled
		}
		return same, nil
	}
	if err := checkNotRevoked(b, wanted.Customer, wanted.Key); err != nil {
		return customer.Device{}, err
	}
	for _, details := range book.DeviceDetailsByCustomer.All(b, wanted.Customer) {
		if wanted.Key.Is(details.StepUpKey) {
			return customer.Device{}, errStepUpOnly
		}
	}
	if err := checkNeverSignsIn(b, wanted.Customer, wanted.StepUpKey); err != nil {
		return customer.Device{}, err
	}
	device := customer.Device{ID: wanted.ID, Customer: wanted.Customer, Key: wanted.Key, EnrolledBy: wanted.EnrolledBy, EnrolledAt: b.Now, Version: 1}
	book.Devices.Put(b, device)
	if wanted.Label != "" || wanted.StepUpKey != nil {
		book.DeviceDetails.Put(b, customer.DeviceDetails{Device: device.ID, Customer: device.Customer, Label: wanted.Label, StepUpKey: wanted.StepUpKey})
	}
	return device, nil
}

// checkNotRevoked keeps a revoked key out for good, whoever asks: a thief may hold the phone that shows it.
func checkNotRevoked(b *book.Book, owner id.Customer, key customer.DeviceKey) error {
	if slices.ContainsFunc(book.DevicesByCustomer.All(b, owner), func(d customer.Device) bool { return d.Revoked && d.Key.Is(key) }) {
		return errKeyRevoked
	}
	return nil
}

// checkNeverSignsIn accepts a step-up key that none of a customer's devices has had for signing in.
func checkNeverSignsIn(b *book.Book, owner id.Customer, stepUpKey customer.DeviceKey) error {
	if slices.ContainsFunc(book.DevicesByCustomer.All(b, owner), func(d customer.Device) bool { return stepUpKey.Is(d.Key) }) {
		return errSignsIn
	}
	return nil
}

// alreadyEnrolled finds what an earlier request for the same device made.
func alreadyEnrolled(b *book.Book, wanted NewDevice) (customer.Device, bool) {
	devices := book.DevicesByCustomer.All(b, wanted.Customer)
	same := slices.IndexFunc(devices, func(d customer.Device) bool { return d.ID == wanted.ID })
	if same < 0 {
		same = slices.IndexFunc(devices, func(d customer.Device) bool { return !d.Revoked && d.Key.Is(wanted.Key) })
	}
	if same < 0 {
		return customer.Device{}, false
	}
	return devices[same], true
}

// EnrolFirstDevice is the command by which one operator enrols a device. Whoever holds its
// key becomes the customer, so this is allowed only while there is nothing to take.
type EnrolFirstDevice struct {
	Act audit.Act
	NewDevice
	Awaited bool // another operator is about to approve money for the customer
}

// Need implements book.Command.
func (c *EnrolFirstDevice) Need(needs *book.Needs) { NeedDevices(needs, c.Customer) }

// Decide implements book.Command.
func (c *EnrolFirstDevice) Decide(b *book.Book) (customer.Device, error) {
	owner, found := book.Customers.Find(b, c.Customer)
	if !found {
		return customer.Device{}, problem.Missing("customer")
	}
	if _, repeated := alreadyEnrolled(b, c.NewDevice); !repeated {
		if err := cmp.Or(owner.CheckActive(), checkNotRevoked(b, owner.ID, c.Key)); err != nil {
			return customer.Device{}, err
		}
		if err := c.checkBrandNew(b, owner); err != nil {
			return customer.Device{}, err
		}
	}
	device, err := Enrol(b, c.NewDevice)
	if err != nil {
		return customer.Device{}, err
	}
	b.Record(c.Act.Allowed(map[string]id.Device{"device_id": device.ID}))
	return device, nil
}

// checkBrandNew accepts a customer who has never had a device or any money, has
// none on its way, and has no say over anyone else's.
func (c *EnrolFirstDevice) checkBrandNew(b *book.Book, owner customer.Customer) error {
	if c.Awaited || len(book.DevicesByCustomer.All(b, owner.ID)) > 0 || len(owner.Delegated) > 0 {
		return ErrNotBrandNew
	}
	if err := b.NeedAlso(func(needs *book.Needs) {
		book.Accounts.Need(needs, owner.Accounts...)
		book.EscrowsByPayee.Need(needs, owner.Accounts...)
	}); err != nil {
		return err
	}
	for _, each := range owner.Accounts {
		if !book.Accounts.Get(b, each).Untouched() || awaitsEscrow(b, each) {
			return ErrNotBrandNew
		}
	}
	return nil
}
