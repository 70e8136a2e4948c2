package onboarding

import (
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
)

// CloseCustomer is the command by which a customer leaves the bank. It closes every account,
// cancels their standing orders, revokes every device, and ends the delegations to and from them: all of that, or none of it.
type CloseCustomer struct {
	Act audit.Act
	ID  id.Customer
}

// Need implements book.Command.
func (c *CloseCustomer) Need(needs *book.Needs) { NeedDevices(needs, c.ID) }

// Decide implements book.Command.
func (c *CloseCustomer) Decide(b *book.Book) (customer.Customer, error) {
	leaver, found := book.Customers.Find(b, c.ID)
	if !found {
		return customer.Customer{}, problem.Missing("customer")
	}
	delegations, err := needHoldings(b, leaver)
	if err != nil {
		return customer.Customer{}, err
	}
	closed, err := closeAll(b, leaver.Accounts)
	if err != nil {
		return customer.Customer{}, err
	}

	for _, account := range closed {
		book.Accounts.Put(b, account)
		b.Record(c.Act.Does("account.close", audit.On(account.ID)).Allowed(nil))
	}
	for _, order := range b.LiveStandingOrders(c.ID) {
		b.SaveStandingOrder(order.Cancel(standing.AccountClosed))
		b.Record(c.Act.Does("standing_order.cancel", audit.On(order.ID)).Allowed(nil))
	}
	for _, device := range book.DevicesByCustomer.All(b, c.ID) {
		if !device.Revoked {
			Revoke(b, device)
			b.Record(c.Act.Does("device.revoke", audit.On(device.ID)).Allowed(nil))
		}
	}
	for _, d := range delegations {
		delegation.End(b, d.ID)
		b.Record(c.Act.Does("delegation.revoke", audit.On(d.Account)).Allowed(map[string]id.Delegation{"delegation_id": d.ID}))
	}
	leaver = book.Customers.Get(b, c.ID).Close(b.Now) // read again, since ending their delegations has changed them
	book.Customers.Put(b, leaver)
	b.Record(c.Act.Allowed(nil))
	return leaver, nil
}

// needHoldings declares a customer's accounts and everyone whom they share one with.
// It returns the delegations in force that the customer has given or been given.
func needHoldings(b *book.Book, holder customer.Customer) (delegations []customer.Delegation, err error) {
	borrowed := slices.Collect(maps.Keys(holder.Delegated))
	if err := b.NeedAlso(func(needs *book.Needs) {
		book.Accounts.Need(needs, slices.Concat(holder.Accounts, borrowed)...)
		book.DelegationsByAccount.Need(needs, slices.Concat(holder.Accounts, borrowed)...)
		book.EscrowsByPayee.Need(needs, holder.Accounts...)
		book.OpenItemsByAccount.Need(needs, holder.Accounts...)
	}); err != nil {
		return nil, err
	}
	var others []id.Customer
	for _, account := range holder.Accounts {
		for _, given := range b.DelegationsInForce(account) {
			delegations, others = append(delegations, given), append(others, given.Delegate)
		}
	}
	for _, account := range borrowed {
		if received, inForce := b.DelegationInForce(account, holder.ID); inForce {
			delegations, others = append(delegations, received), append(others, book.Accounts.Get(b, account).Owner)
		}
	}
	return delegations, b.NeedAlso(func(needs *book.Needs) { book.Customers.Need(needs, others...) })
}

// closeAll returns those of some accounts that were open, now closed, or why one of them cannot be.
func closeAll(b *book.Book, accounts []id.Account) (closed []ledger.Account, err error) {
	for _, each := range accounts {
		account := book.Accounts.Get(b, each)
		if account.Status == ledger.Closed {
			continue
		}
		if err := checkNothingPending(b, each); err != nil {
			return nil, err
		}
		if account, err = account.WithStatus(ledger.Closed, b.Now); err != nil {
			return nil, err
		}
		closed = append(closed, account)
	}
	return closed, nil
}

// ReopenCustomer is the command that takes a closed customer back. Their old accounts stay closed, and their old devices revoked.
type ReopenCustomer struct {
	Act audit.Act
	ID  id.Customer
}

// Need implements book.Command.
func (c *ReopenCustomer) Need(needs *book.Needs) { book.Customers.Need(needs, c.ID) }

// Decide implements book.Command.
func (c *ReopenCustomer) Decide(b *book.Book) (_ customer.Customer, err error) {
	returning, found := book.Customers.Find(b, c.ID)
	if !found {
		return customer.Customer{}, problem.Missing("customer")
	}
	if returning, err = returning.Reopen(); err != nil {
		return customer.Customer{}, err
	}
	book.Customers.Put(b, returning)
	b.Record(c.Act.Allowed(nil))
	return returning, nil
}
