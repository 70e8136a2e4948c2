package onboarding

import (
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// RevokeDevice is the command that ends a device's sessions, and stops it signing in. A
// thief's first act may be to add a device of their own, so those that it let in go with it.
type RevokeDevice struct {
	Act      audit.Act
	Customer id.Customer
	ID       id.Device
	Replaced bool // it was not stolen, so the access that it gave stands
}

// Need implements book.Command.
func (c *RevokeDevice) Need(needs *book.Needs) { NeedDevices(needs, c.Customer) }

// Decide implements book.Command. It returns the device that was named, and then those that went with it.
func (c *RevokeDevice) Decide(b *book.Book) ([]customer.Device, error) {
	revoked, err := c.reach(b, id.Device{})
	for i, device := range revoked {
		revoked[i] = Revoke(b, device)
		b.Record(c.Act.Does(c.Act.Action, audit.On(device.ID)).Allowed(nil))
	}
	return revoked, err
}

// reach returns the device that is named, and then those that go with it. One device may be spared, with those that it let in.
func (c *RevokeDevice) reach(b *book.Book, spared id.Device) ([]customer.Device, error) {
	devices := book.DevicesByCustomer.All(b, c.Customer)
	named := slices.IndexFunc(devices, func(d customer.Device) bool { return d.ID == c.ID })
	if named < 0 {
		return nil, problem.Missing("device")
	}
	reached := []customer.Device{devices[named]}
	for i := 0; i < len(reached) && !c.Replaced; i++ {
		for _, d := range devices {
			if d.EnrolledBy == reached[i].ID && d.ID != spared {
				reached = append(reached, d)
			}
		}
	}
	return reached, nil
}

// Revoke is the bank's revocation of one of the devices that NeedDevices added. It
// outranks the customer's own, which lets the device's escrows stand.
func Revoke(b *book.Book, device customer.Device) customer.Device {
	if details := DetailsOf(b, device); details.EscrowsStand {
		details.EscrowsStand = false
		book.DeviceDetails.Put(b, details)
	}
	return revoke(b, device, false)
}

// revoke revokes a device, notes when, and pauses its standing orders. A repeat changes nothing.
func revoke(b *book.Book, device customer.Device, escrowsStand bool) customer.Device {
	if !device.Revoked {
		details := DetailsOf(b, device)
		device, details.RevokedAt, details.EscrowsStand = device.Revoke(), new(b.Now), escrowsStand
		book.Devices.Put(b, device)
		book.DeviceDetails.Put(b, details)
		for _, order := range b.LiveStandingOrders(device.Customer) {
			if order.Device == device.ID {
				PauseOrderOfRevoked(b, order)
			}
		}
	}
	return device
}

// PauseOrderOfRevoked pauses a standing order whose device no longer counts, until another device signs for it.
func PauseOrderOfRevoked(b *book.Book, order standing.Order) {
	order = b.SaveStandingOrder(order.Pause(standing.DeviceRevoked))
	b.Record(audit.BySystem("standing orders").Does("standing_order.pause", audit.On(order.ID)).Allowed(map[string]standing.Reason{"reason": order.Reason}))
}

// RevokeOwnDevice is RevokeDevice by the customer. The device that they are using stays, even if the revoked one let it in.
//
// A token is enough only for a device to give up its own access. Anything that can reach another device takes a
// step-up, or a stolen token could lock the owner out. No risk rule is asked, since a thief could use one up.
type RevokeOwnDevice struct {
	Caller    session.Caller
	ID        id.Device
	Replaced  bool
	Signature session.Signature // of ToSign
}

// ToSign returns the text by which the caller's device agrees. A signature that was kept can only repeat the revocation.
func (c *RevokeOwnDevice) ToSign() string {
	why := "lost"
	if c.Replaced {
		why = "replaced"
	}
	return fmt.Sprintf("revoke.%s.%s", c.ID, why)
}

// Need implements book.Command.
func (c *RevokeOwnDevice) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	NeedDevices(needs, c.Caller.Customer)
}

// Decide implements book.Command. It returns the device that was named, and then those that went with it.
func (c *RevokeOwnDevice) Decide(b *book.Book) ([]customer.Device, error) {
	owner, err := c.Caller.Admit(b)
	if err != nil {
		return nil, err
	}
	revoked, err := (&RevokeDevice{Customer: owner.ID, ID: c.ID, Replaced: c.Replaced}).reach(b, c.Caller.Device)
	if err != nil {
		return nil, err
	}
	action := "device.revoke"
	if c.Replaced {
		action = "device.retire"
	}
	if onlyItself := c.ID == c.Caller.Device && c.Replaced; !onlyItself && c.Signature != session.ValidSignature {
		b.Record(c.Caller.Origin().Does(action, audit.On(c.ID)).Declined(risk.ErrStepUp.Code, c.Caller.Details()))
		return nil, risk.ErrStepUp
	}
	for i, device := range revoked {
		revoked[i] = revoke(b, device, true)
		b.Record(c.Caller.Origin().Does(action, audit.On(device.ID)).Allowed(c.Caller.Details()))
	}
	return revoked, nil
}
