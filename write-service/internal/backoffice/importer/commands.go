package importer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

var (
	origin = audit.BySystem("import")

	errBankClosed = problem.New(problem.Conflict, "import_needs_open_bank", "The bank's operating mode lets no money move. An import needs same_bank or a later mode.")
)

// Register is the command that puts a sound file on record, for two operators to approve.
type Register struct{ File imports.File }

// Need implements book.Command. A unique index decides between two runs that register one file.
func (*Register) Need(*book.Needs) {}

// Decide implements book.Command.
func (c *Register) Decide(b *book.Book) (imports.Import, error) {
	checked := imports.Import{ID: id.New[id.Import](), File: c.File, CheckedAt: b.Now}
	book.Imports.Put(b, checked)
	b.Record(origin.Does(imports.CheckAction, audit.On(checked.ID)).Allowed(c.File))
	return checked, nil
}

// Stop is the command by which one operator takes an import's approval away. What it has imported stays.
type Stop struct {
	Act audit.Act
	ID  id.Import
}

// Need implements book.Command.
func (c *Stop) Need(needs *book.Needs) { book.Imports.Need(needs, c.ID) }

// Decide implements book.Command.
func (c *Stop) Decide(b *book.Book) (imports.Import, error) {
	running, found := book.Imports.Find(b, c.ID)
	if !found {
		return imports.Import{}, problem.Missing("import")
	}
	stopped, err := running.Stop(b.Now)
	if err != nil {
		return imports.Import{}, err
	}
	book.Imports.Put(b, stopped)
	b.Record(c.Act.Allowed(stopped.Imported))
	return stopped, nil
}

// AddCustomers is the command that imports a file's next customers, each with all their accounts and balances.
// It does nothing unless the import has come exactly as far as From, so it is safe to repeat, and to race.
type AddCustomers struct {
	Import    id.Import
	From      int // how many of the file's customers come before these
	Customers []importfile.Customer
}

func (c *AddCustomers) tally() imports.Tally {
	tally := imports.Tally{Customers: len(c.Customers), Balances: map[money.Currency]money.Amount{}}
	for _, holder := range c.Customers {
		for _, account := range holder.Accounts {
			tally.Accounts++
			tally.Balances[account.Currency] += account.Balance
		}
	}
	return tally
}

// Need implements book.Command. A number or an external id that no row has cannot be locked, so unique indexes guard those.
func (c *AddCustomers) Need(needs *book.Needs) {
	book.Imports.Need(needs, c.Import)
	for currency := range c.tally().Balances {
		book.NeedBankAccounts(needs, currency, ledger.MigrationAccount)
	}
}

// Decide implements book.Command. It returns the import as it then stands.
func (c *AddCustomers) Decide(b *book.Book) (imports.Import, error) {
	current, found := book.Imports.Find(b, c.Import)
	switch {
	case !found || current.Imported.Customers < c.From:
		return current, errGoneBack
	case current.Imported.Customers > c.From:
		return current, nil
	case !current.MayRun():
		return current, imports.ErrNotApproved
	case !b.Terms.Mode.Reached(mode.SameBank):
		return current, errBankClosed
	}
	if err := c.add(b, imports.Source{Import: current.ID, Approval: current.Approval}); err != nil {
		return current, fmt.Errorf("import customers: %v", err) //nolint:errorlint // a refusal would commit those that came before it
	}
	current = current.Advance(c.tally(), b.Now)
	book.Imports.Put(b, current)
	if current.FinishedAt != nil {
		b.Record(origin.Does("import.finish", audit.On(current.ID)).Allowed(current.Imported))
	}
	return current, nil
}

func (c *AddCustomers) add(b *book.Book, source imports.Source) error {
	credits := map[money.Currency][]ledger.Leg{}
	for _, holder := range c.Customers {
		owner, accounts, err := open(b, holder)
		if err != nil {
			return err
		}
		b.Record(origin.Does(imports.CustomerAction, audit.On(owner)).Allowed(source))
		for i, account := range holder.Accounts {
			if account.Balance > 0 {
				credits[account.Currency] = append(credits[account.Currency], ledger.Leg{Account: accounts[i], Direction: ledger.Credit, Amount: account.Balance})
			}
		}
	}
	for _, currency := range slices.Sorted(maps.Keys(credits)) {
		for some := range slices.Chunk(credits[currency], ledger.MaxLegs-1) {
			opening := ledger.Transaction{ID: id.New[id.Transaction](), Kind: ledger.Opening, Currency: currency, At: b.Now}
			debit := ledger.Leg{Account: b.BankAccount(ledger.MigrationAccount, currency).ID, Direction: ledger.Debit}
			for _, credit := range some {
				debit.Amount += credit.Amount
			}
			if err := b.Post(opening, append(some, debit)); err != nil {
				return err
			}
			b.Record(origin.Does(imports.PostAction, audit.On(opening.ID)).Allowed(source))
		}
	}
	return nil
}

// open adds a customer with their accounts, which are still empty.
func open(b *book.Book, holder importfile.Customer) (_ id.Customer, accounts []id.Account, err error) {
	owner := customer.Customer{
		ID: id.New[id.Customer](), Name: holder.Name, ExternalID: holder.ExternalID, JoinedAt: b.Now,
		Limits: holder.Limits, Usage: limit.Usage{}.At(b.Now), RiskProfile: holder.RiskProfile, Version: 1,
	}
	for _, wanted := range holder.Accounts {
		// One operator may enrol a phone for a customer whose accounts are all untouched. An imported
		// account has a past, and may be paid into at any moment, even if it is empty now.
		account := ledger.Open(id.New[id.Account](), owner.ID, wanted.Number, wanted.Currency, b.Now).Touch(b.Now)
		if account, err = account.WithStatus(wanted.Status, b.Now); err != nil {
			return owner.ID, nil, err
		}
		if owner, err = owner.WithAccount(account.ID); err != nil {
			return owner.ID, nil, err
		}
		book.Accounts.Put(b, account)
	}
	book.Customers.Put(b, owner)
	return owner.ID, owner.Accounts, nil
}
