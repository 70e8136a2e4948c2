package onboarding

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
)

// RevokeDevice is the command that ends a device's sessions, and stops it signing in. A
// thief's first act may be to add a device of their own, so those that it let in go with it.
type RevokeDevice struct {
	Act      audit.Act
	Customer id.Customer
	ID       id.Device
	Replaced bool // it was not stolen, so the access that it gave stands

	Revoked []customer.Device // the one that was named, and then the others
}

// Need implements book.Command.
func (c *RevokeDevice) Need(needs *book.Needs) { NeedDevices(needs, c.Customer) }

// Decide implements book.Command.
func (c *RevokeDevice) Decide(b *book.Book) error {
	device, found := b.Devices.Get(c.ID)
	if !found || device.Customer != c.Customer {
		return problem.Missing("device")
	}
	c.Revoked = []customer.Device{device.Revoke()}
	devices := b.DevicesOf(c.Customer)
	for i := 0; i < len(c.Revoked) && !c.Replaced; i++ {
		for _, d := range devices {
			if d.EnrolledBy == c.Revoked[i].ID {
				c.Revoked = append(c.Revoked, d.Revoke())
			}
		}
	}
	for _, d := range c.Revoked {
		b.Devices.Put(d)
		b.Record(c.Act.Does(c.Act.Action, audit.On(d.ID)).Allowed(nil))
	}
	return nil
}
