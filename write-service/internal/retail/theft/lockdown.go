// Package theft holds what the bank does when a customer's phone is stolen.
package theft

import (
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// Lockdown is the command that revokes a stolen phone and the devices that it let in, ends the delegations that
// they gave, pauses their standing orders, fails what they and those delegates left waiting, and freezes the customer's own accounts.
//
// Other people's accounts are not frozen. The phone can no longer reach them, and what it left waiting there is failed.
type Lockdown struct {
	Act      audit.Act
	Customer id.Customer
	Device   id.Device // the zero id for every device

	// These were read earlier, and say which rows to lock. Only what never changes is used.
	Accounts    []id.Account
	Delegations []customer.Delegation
	Waiting     []transfer.Transfer
}

// Stopped is what a Lockdown has done. Its devices, orders and accounts include those that were revoked, paused or frozen already.
type Stopped struct {
	Devices     []customer.Device
	Delegations []customer.Delegation
	Transfers   []id.Transfer
	Orders      []id.StandingOrder
	Frozen      []id.Account
	Shared      []id.Account // other people's, which the customer may use
	HasDevice   bool         // the customer can still sign in
}

// Weight implements book.Weighted.
func (c *Lockdown) Weight() int { return 1 + len(c.Waiting) }

// Need implements book.Command.
func (c *Lockdown) Need(needs *book.Needs) {
	onboarding.NeedDevices(needs, c.Customer)
	needAccounts(needs, c.Accounts)
	delegation.EndAll{About: c.Delegations}.Need(needs)
	(&payment.StopWaiting{About: c.Waiting}).Need(needs)
}

func needAccounts(needs *book.Needs, accounts []id.Account) {
	book.Accounts.Need(needs, accounts...)
	book.DelegationsByAccount.Need(needs, accounts...)
}

// Decide implements book.Command.
func (c *Lockdown) Decide(b *book.Book) (stopped Stopped, err error) {
	owner, found := book.Customers.Find(b, c.Customer)
	if !found {
		return stopped, problem.Missing("customer")
	}
	if err := b.NeedAlso(func(needs *book.Needs) { needAccounts(needs, owner.Accounts) }); err != nil {
		return stopped, err
	}
	var granted []customer.Delegation
	for _, account := range owner.Accounts {
		granted = append(granted, b.DelegationsInForce(account)...)
	}
	if err := b.NeedAlso(delegation.EndAll{About: granted}.Need); err != nil {
		return stopped, err
	}

	if stopped.Devices, err = c.revoke(b); err != nil {
		return Stopped{}, err
	}
	for _, device := range stopped.Devices {
		if err := c.stopWhatWasLeft(b, device, granted, &stopped); err != nil {
			return Stopped{}, err
		}
	}
	for _, account := range owner.Accounts {
		if book.Accounts.Get(b, account).Status == ledger.Closed {
			continue
		}
		freeze := onboarding.SetAccountStatus{Act: c.Act.Does("account.freeze", audit.On(account)), ID: account, Status: ledger.Frozen}
		if _, err := freeze.Decide(b); err != nil {
			return Stopped{}, err
		}
		stopped.Frozen = append(stopped.Frozen, account)
	}
	stopped.Shared = owner.SharedAccounts()
	stopped.HasDevice = slices.ContainsFunc(book.DevicesByCustomer.All(b, c.Customer), func(d customer.Device) bool { return !d.Revoked })
	b.Record(c.Act.Allowed(struct {
		Device id.Device `json:"device_id,omitzero"`
	}{c.Device}))
	return stopped, nil
}

// revoke returns the devices that are not to be trusted. If nobody can say which phone it was, that is all
// that the customer ever had, since the thief may have replaced the stolen one already.
func (c *Lockdown) revoke(b *book.Book) (revoked []customer.Device, _ error) {
	first := []id.Device{c.Device}
	if c.Device.IsZero() {
		first = nil
		for _, d := range book.DevicesByCustomer.All(b, c.Customer) {
			if d.EnrolledBy.IsZero() { // each of the others goes with the device that let it in
				first = append(first, d.ID)
			}
		}
	}
	for _, device := range first {
		revoke := onboarding.RevokeDevice{Act: c.Act.Does("device.revoke", audit.On(device)), Customer: c.Customer, ID: device}
		more, err := revoke.Decide(b)
		if err != nil {
			return nil, err
		}
		revoked = append(revoked, more...)
	}
	return revoked, nil
}

// stopWhatWasLeft ends what one revoked device had started. What names no device may be this one's.
func (c *Lockdown) stopWhatWasLeft(b *book.Book, device customer.Device, granted []customer.Delegation, stopped *Stopped) error {
	end := delegation.EndAll{Origin: c.Act.Origin, Device: device}
	for _, d := range granted {
		if (d.Device == device.ID || d.Device.IsZero()) && book.Delegations.Get(b, d.ID).RevokedAt == nil {
			end.About = append(end.About, d)
		}
	}
	if _, err := end.Decide(b); err != nil {
		return err
	}
	stopped.Delegations = append(stopped.Delegations, end.About...)
	for _, order := range b.LiveStandingOrders(c.Customer) {
		if order.Device == device.ID { // its revocation has paused it
			stopped.Orders = append(stopped.Orders, order.ID)
		}
	}

	stop := payment.StopWaiting{Origin: c.Act.Origin, Device: device.ID}
	for _, t := range c.Waiting {
		sentIt := t.Caller() == c.Customer && (t.Device == device.ID || t.Device.IsZero())
		if sentIt || slices.ContainsFunc(end.About, func(d customer.Delegation) bool { return d.ID == t.Delegation }) {
			stop.About = append(stop.About, t)
		}
	}
	failed, err := stop.Decide(b)
	stopped.Transfers = append(stopped.Transfers, failed...)
	return err
}
