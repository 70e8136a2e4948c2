package onboarding

import (
	"bytes"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
)

// ErrNotBrandNew is why one operator cannot enrol a customer's device alone.
var ErrNotBrandNew = problem.New(problem.Forbidden, "forbidden", "Only a brand-new customer's first device is enrolled by one person.")

// NeedDevices adds the rows that Enrol looks at.
func NeedDevices(needs *book.Needs, owner id.Customer) {
	needs.Customers = append(needs.Customers, owner)
	needs.DevicesOf = append(needs.DevicesOf, owner)
}

// Enrol lets a device sign in as its customer. If its key already can, it returns that device instead.
func Enrol(b *book.Book, device customer.Device) customer.Device {
	if same, enrolled := alreadyEnrolled(b, device); enrolled {
		return same
	}
	device.EnrolledAt, device.Version = b.Now, 1
	b.Devices.Put(device)
	return device
}

// alreadyEnrolled finds what an earlier request for the same device made.
func alreadyEnrolled(b *book.Book, wanted customer.Device) (customer.Device, bool) {
	if same, found := b.Devices.Get(wanted.ID); found {
		return same, true
	}
	for _, d := range b.DevicesOf(wanted.Customer) {
		if !d.Revoked && bytes.Equal(d.Key, wanted.Key) {
			return d, true
		}
	}
	return customer.Device{}, false
}

// EnrolFirstDevice is the command by which one operator enrols a device. Whoever holds its
// key becomes the customer, so this is allowed only while there is nothing to take.
type EnrolFirstDevice struct {
	Act      audit.Act
	ID       id.Device
	Customer id.Customer
	Key      customer.DeviceKey
	Awaited  bool // another operator is about to approve money for the customer

	Device customer.Device

	accounts []id.Account // the customer's, once they are known
}

// Need implements book.Command.
func (c *EnrolFirstDevice) Need(needs *book.Needs) {
	NeedDevices(needs, c.Customer)
	needs.Accounts = append(needs.Accounts, c.accounts...)
	needs.EscrowsTo = append(needs.EscrowsTo, c.accounts...)
}

// Decide implements book.Command.
func (c *EnrolFirstDevice) Decide(b *book.Book) error {
	owner, found := b.Customers.Get(c.Customer)
	if !found {
		return problem.Missing("customer")
	}
	wanted := customer.Device{ID: c.ID, Customer: c.Customer, Key: c.Key}
	if _, repeated := alreadyEnrolled(b, wanted); !repeated {
		if err := c.checkBrandNew(b, owner); err != nil {
			return err
		}
	}
	c.Device = Enrol(b, wanted)
	b.Record(c.Act.Allowed(map[string]id.Device{"device_id": c.Device.ID}))
	return nil
}

// checkBrandNew accepts a customer who has never had a device or any money, has
// none on its way, and has no say over anyone else's.
func (c *EnrolFirstDevice) checkBrandNew(b *book.Book, owner customer.Customer) error {
	if c.Awaited || len(b.DevicesOf(owner.ID)) > 0 || len(owner.Delegated) > 0 {
		return ErrNotBrandNew
	}
	if !slices.Equal(c.accounts, owner.Accounts) {
		c.accounts = owner.Accounts
		return book.ErrNeedsMore
	}
	for _, each := range owner.Accounts {
		if account, _ := b.Accounts.Get(each); !account.Untouched() || b.AwaitsEscrow(each) {
			return ErrNotBrandNew
		}
	}
	return nil
}
