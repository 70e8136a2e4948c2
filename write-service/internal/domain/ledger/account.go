// Package ledger holds the rules of double-entry bookkeeping. It does no I/O,
// and changes nothing in place: each rule returns the accounts as they would
// be, so a refusal leaves nothing half done.
package ledger

import (
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// The reasons for which the ledger refuses a change.
var (
	ErrInsufficientFunds = problem.New(problem.Declined, "insufficient_funds", "The available balance is less than the amount.")
	ErrBalanceOverflow   = problem.New(problem.Declined, "balance_overflow", "The amount would take a balance past its maximum.")
	ErrCurrencyMismatch  = problem.New(problem.Declined, "currency_mismatch", "An account, or the network to the other bank, does not carry the transfer's currency.")
	ErrAccountInactive   = problem.New(problem.Declined, "account_inactive", "An account is frozen or closed.")
	ErrSameAccount       = problem.New(problem.Declined, "same_account", "The source and the destination are one account.")
	ErrAccountNotEmpty   = problem.New(problem.Conflict, "account_not_empty", "An account closes only with a balance of zero.")
	ErrAccountClosed     = problem.New(problem.Conflict, "account_closed", "A closed account stays closed.")
)

// Status says what an account may take part in.
type Status string

// The statuses of an account.
const (
	Active Status = "active"
	Frozen Status = "frozen" // starts no transfer and takes none; operators can still correct it
	Closed Status = "closed" // takes no entry, ever again
)

// Account is a balance in one currency.
type Account struct {
	ID       id.Account
	Owner    id.Customer // zero for the bank's own accounts
	Number   string
	Type     AccountType
	Currency money.Currency
	Status   Status
	Name     string // that its owner gave it, if any
	Pot      bool   // its owner opened it, and may close it

	Balance      money.Amount // credits less debits
	Reserved     money.Amount // held for transfers that are still open, and by back ends
	Version      int64        // rises on every change
	LastSequence int64        // of the latest entry
	UpdatedAt    time.Time
}

// Open returns a new, empty account for a customer.
func Open(account id.Account, owner id.Customer, number string, currency money.Currency, at time.Time) Account {
	return Account{ID: account, Owner: owner, Number: number, Type: Liability, Currency: currency, Status: Active, Version: 1, UpdatedAt: at}
}

// BelongsToBank reports whether the account is one of the bank's own. Only those may be negative.
func (a Account) BelongsToBank() bool { return a.Owner.IsZero() }

// Untouched reports whether nothing has happened to the account since it was opened.
func (a Account) Untouched() bool { return a.Version == 1 }

// Touch raises the account's version and changes nothing else, so that it is no longer Untouched.
func (a Account) Touch(at time.Time) Account { return a.changed(at) }

// Available is what the owner can spend.
func (a Account) Available() money.Amount { return a.Balance - a.Reserved }

// Hold sets money aside. It stays in the balance, and can no longer be spent.
func (a Account) Hold(amount money.Amount, at time.Time) (Account, error) {
	if !amount.Movable() {
		return Account{}, fmt.Errorf("cannot hold %d", amount)
	}
	if amount > a.Available() && !a.BelongsToBank() {
		return Account{}, ErrInsufficientFunds
	}
	a.Reserved += amount
	return a.changed(at), nil
}

// Release ends a hold, and makes its money available again. To spend held money, use Leg.Releases.
func (a Account) Release(amount money.Amount, at time.Time) (Account, error) {
	if !amount.Movable() || amount > a.Reserved {
		return Account{}, fmt.Errorf("cannot release %d of the %d held on %s", amount, a.Reserved, a.ID)
	}
	a.Reserved -= amount
	return a.changed(at), nil
}

// WithStatus freezes, unfreezes or closes the account. Asking for its present status changes nothing.
func (a Account) WithStatus(status Status, at time.Time) (Account, error) {
	switch {
	case a.Status == status:
		return a, nil
	case a.Status == Closed:
		return Account{}, ErrAccountClosed
	case status == Closed && a.Balance != 0:
		return Account{}, ErrAccountNotEmpty
	}
	a.Status = status
	return a.changed(at), nil
}

// Named returns the account under another name. Asking for its present name changes nothing.
func (a Account) Named(name string, at time.Time) Account {
	if a.Name == name {
		return a
	}
	a.Name = name
	return a.changed(at)
}

func (a Account) changed(at time.Time) Account {
	a.Version++
	if at.After(a.UpdatedAt) { // so its entries stay in time order
		a.UpdatedAt = at
	}
	return a
}
