package onboarding

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
)

// EnrolDevice is the command that lets a key sign in as a customer.
type EnrolDevice struct {
	Act      audit.Act
	Customer id.Customer
	Key      customer.DeviceKey

	Device customer.Device
}

// Need implements book.Command.
func (c *EnrolDevice) Need(needs *book.Needs) { needs.Customers = append(needs.Customers, c.Customer) }

// Decide implements book.Command.
func (c *EnrolDevice) Decide(b *book.Book) error {
	if _, found := b.Customers.Get(c.Customer); !found {
		return problem.Missing("customer")
	}
	c.Device = customer.Device{ID: id.New[id.Device](), Customer: c.Customer, Key: c.Key, Version: 1}
	b.Devices.Put(c.Device)
	b.Record(c.Act.Allowed(map[string]id.Device{"device_id": c.Device.ID}))
	return nil
}

// RevokeDevice is the command that ends a device's sessions, and stops it signing in.
type RevokeDevice struct {
	Act      audit.Act
	Customer id.Customer
	ID       id.Device

	Device customer.Device
}

// Need implements book.Command.
func (c *RevokeDevice) Need(needs *book.Needs) {
	needs.Customers = append(needs.Customers, c.Customer)
	needs.Devices = append(needs.Devices, c.ID)
}

// Decide implements book.Command.
func (c *RevokeDevice) Decide(b *book.Book) error {
	device, found := b.Devices.Get(c.ID)
	if !found || device.Customer != c.Customer {
		return problem.Missing("device")
	}
	c.Device = device.Revoke()
	b.Devices.Put(c.Device)
	b.Record(c.Act.Allowed(nil))
	return nil
}
