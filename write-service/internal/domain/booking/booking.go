// Package booking holds the rules for taking a difference from the network's statements into
// the bank's own accounts. The settlement account moves as the network's books did, and
// an expense, income or suspense account takes the other side.
package booking

import (
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// ErrChanged refuses a booking of a break that no longer says how the two sides stand.
var ErrChanged = problem.New(problem.Conflict, "break_changed",
	"The break has been booked or cleared, or its difference has changed. If the books still differ, a new break says by how much.")

// Accounts are those that a difference can be booked to, in either direction.
var Accounts = []ledger.BankAccount{ledger.FeesAccount, ledger.InterestAccount, ledger.LossesAccount, ledger.SuspenseAccount}

// AccountNamed returns one of Accounts, or the zero value.
func AccountNamed(name string) ledger.BankAccount {
	if i := slices.IndexFunc(Accounts, func(a ledger.BankAccount) bool { return a.Name == name }); i >= 0 {
		return Accounts[i]
	}
	return ledger.BankAccount{}
}

// Booking is what two operators have booked of a break. Its zero value means nothing.
type Booking struct {
	Transfer id.Transfer  // that posted it
	Account  string       // the name of one of Accounts
	Amount   money.Amount // negative when money left the bank, as on a statement
}

// Break is as much of a break as a commit works on. A break is booked once at most:
// whatever is left of its difference becomes a new break.
type Break struct {
	ID      id.Break
	Cleared bool
	Booking Booking
}

// CheckUnbooked accepts a break that can still be booked.
func (b Break) CheckUnbooked() error {
	if b.Cleared || b.Booking.Amount != 0 {
		return ErrChanged
	}
	return nil
}
