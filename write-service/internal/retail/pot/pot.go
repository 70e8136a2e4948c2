// Package pot lets a customer open, name and close accounts of their own. A pot is an
// ordinary account in every other way, with a number that others can pay into.
package pot

import (
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

const longestName = 60

var (
	errNotAPot   = problem.New(problem.Conflict, "not_a_pot", "The bank opened this account, and only the bank closes it.")
	errFrozen    = problem.New(problem.Conflict, "account_frozen", "The bank has frozen an account of yours.")
	errHasOrders = problem.New(problem.Conflict, "has_standing_orders", "A standing order of yours pays from or into this account. Cancel that first.")
)

// CheckName accepts what an account may be called.
func CheckName(name string) error { return typed.CheckLine(name, longestName) }

// Open is the command that opens a pot, unless one already has its id.
type Open struct {
	Caller   session.Caller
	ID       id.Account
	Name     string
	Currency money.Currency
	Numbers  []string // the pot takes the first that is free
}

func (c *Open) account() *onboarding.OpenAccount {
	return &onboarding.OpenAccount{
		Act: c.Caller.Origin().Does("pot.open", audit.On(c.Caller.Customer)),
		ID:  c.ID, Owner: c.Caller.Customer, Currency: c.Currency, Numbers: c.Numbers, PotName: c.Name,
	}
}

// Need implements book.Command.
func (c *Open) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	c.account().Need(needs)
}

// Decide implements book.Command.
func (c *Open) Decide(b *book.Book) (ledger.Account, error) {
	owner, err := c.Caller.Admit(b)
	if err != nil {
		return ledger.Account{}, err
	}
	if err := b.NeedAlso(func(needs *book.Needs) { book.Accounts.Need(needs, owner.Accounts...) }); err != nil {
		return ledger.Account{}, err
	}
	// A new account would be a way round a freeze.
	if !owner.Owns(c.ID) && slices.ContainsFunc(owner.Accounts, func(a id.Account) bool { return book.Accounts.Get(b, a).Status == ledger.Frozen }) {
		b.Record(c.account().Act.Declined(errFrozen.Code, c.Caller.Details()))
		return ledger.Account{}, errFrozen
	}
	return c.account().Decide(b)
}

// Rename is the command that names any of the caller's own accounts.
type Rename struct {
	Caller session.Caller
	ID     id.Account
	Name   string
}

// Need implements book.Command.
func (c *Rename) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	book.Accounts.Need(needs, c.ID)
}

// Decide implements book.Command.
func (c *Rename) Decide(b *book.Book) (ledger.Account, error) {
	_, account, err := ownAccount(b, c.Caller, c.ID)
	if err != nil {
		return ledger.Account{}, err
	}
	if account.Status == ledger.Closed {
		return ledger.Account{}, ledger.ErrAccountClosed
	}
	account = account.Named(c.Name, b.Now)
	book.Accounts.Put(b, account)
	b.Record(c.Caller.Origin().Does("account.rename", audit.On(c.ID)).Allowed(c.Caller.Details()))
	return account, nil
}

// Close is the command that closes an empty pot. It is safe to repeat.
type Close struct {
	Caller session.Caller
	ID     id.Account
}

func (c *Close) closing() *onboarding.SetAccountStatus {
	return &onboarding.SetAccountStatus{Act: c.Caller.Origin().Does("pot.close", audit.On(c.ID)), ID: c.ID, Status: ledger.Closed}
}

// Need implements book.Command.
func (c *Close) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	c.closing().Need(needs)
	book.StandingOrdersByCustomer.Need(needs, c.Caller.Customer)
}

// Decide implements book.Command.
func (c *Close) Decide(b *book.Book) (ledger.Account, error) {
	owner, account, err := ownAccount(b, c.Caller, c.ID)
	switch {
	case err != nil:
		return ledger.Account{}, err
	case !account.Pot:
		return ledger.Account{}, errNotAPot
	case account.Status == ledger.Frozen:
		return ledger.Account{}, errFrozen
	case account.Status == ledger.Active && slices.ContainsFunc(b.LiveStandingOrders(owner.ID), func(o standing.Order) bool { return o.Uses(account) }):
		return ledger.Account{}, errHasOrders
	}
	return c.closing().Decide(b)
}

func ownAccount(b *book.Book, caller session.Caller, wanted id.Account) (owner customer.Customer, _ ledger.Account, err error) {
	if owner, err = caller.Admit(b); err == nil {
		err = delegation.CheckOwner(owner, wanted)
	}
	if err != nil {
		return owner, ledger.Account{}, err
	}
	return owner, book.Accounts.Get(b, wanted), nil
}
