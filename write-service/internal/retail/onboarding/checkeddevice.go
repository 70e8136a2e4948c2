package onboarding

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// EnrolCheckedDevice is the command by which a back end enrols a device for someone whose identity it has
// checked. Two operators gave it that trust when they approved its key, so nobody is asked again.
type EnrolCheckedDevice struct {
	Act audit.Act
	NewDevice
}

// Need implements book.Command.
func (c *EnrolCheckedDevice) Need(needs *book.Needs) { NeedDevices(needs, c.Customer) }

// Decide implements book.Command.
func (c *EnrolCheckedDevice) Decide(b *book.Book) (customer.Device, error) {
	if _, found := book.Customers.Find(b, c.Customer); !found {
		return customer.Device{}, problem.Missing("customer")
	}
	if _, repeated := alreadyEnrolled(b, c.NewDevice); !repeated {
		if err := checkRoomFor(b, c.Customer, c.Key); err != nil {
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
