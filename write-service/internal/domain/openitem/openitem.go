// Package openitem holds the rules for money that is not where it will end: what a
// customer owes the bank, what has come back with nowhere to go, and what operators have
// booked to suspense. Each item is part of the balance of one of the bank's own accounts, until it is cleared.
package openitem

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// Why an open item stands in the way.
var (
	ErrOwes = problem.New(problem.Conflict, "advance_outstanding",
		"The customer owes an advance. Collect it or write it off first: it is among the open items.")
	ErrNotOutstanding = problem.New(problem.Conflict, "not_outstanding", "Less than that is outstanding.")
)

// Kind says which of the bank's accounts an item is part of.
type Kind string

// The kinds.
const (
	Advance  Kind = "advance"  // a customer owes it, so it is in the receivable account
	Suspense Kind = "suspense" // the bank holds it, in the suspense account, for a person to place
	// SuspenseDebit has left the bank, and is a debit of the suspense account until a person says whose it was.
	SuspenseDebit Kind = "suspense_debit"
)

// Cause is how an item came about.
type Cause string

// The causes.
const (
	PaidLate      Cause = "paid_late"      // the network paid a transfer that had failed, after its sender had spent the money
	PartReturned  Cause = "part_returned"  // another bank sent back less than the payment
	AccountClosed Cause = "account_closed" // a payment came back after its account had closed
	BalanceFull   Cause = "balance_full"   // or when that account could hold no more
	Booked        Cause = "booked"         // operators booked a break to suspense
)

// Item is one sum of money that is owed or unplaced.
type Item struct {
	ID       id.OpenItem
	Kind     Kind
	Cause    Cause
	Transfer id.Transfer // the payment or the booking that it arose from
	Account  id.Account  // which that payment left; for a booking, the suspense account
	Customer id.Customer // zero for a booking
	Currency money.Currency

	Amount      money.Amount
	Outstanding money.Amount
	WrittenOff  money.Amount // less whatever a return has recovered since
	// InDoubt marks an advance that a debit adjustment may have been meant to collect. A
	// return does not repay it, so that nothing is taken twice, and a person has to clear it.
	InDoubt bool

	CreatedAt time.Time
}

// AdvanceOf returns the id of a transfer's advance, which differs from the transfer's only in its prefix.
func AdvanceOf(t id.Transfer) id.OpenItem { return id.OpenItem(t) }

// Open returns a new item about a payment from an account.
func Open(cause Cause, about id.Transfer, source ledger.Account, amount money.Amount, at time.Time) Item {
	item := Item{
		ID: id.New[id.OpenItem](), Kind: Suspense, Cause: cause, Transfer: about, Account: source.ID, Customer: source.Owner,
		Currency: source.Currency, Amount: amount, Outstanding: amount, CreatedAt: at,
	}
	if cause == PaidLate {
		item.ID, item.Kind = AdvanceOf(about), Advance
	}
	return item
}

// OfBooking returns a new item for what a booking has put in the suspense account. The amount is negative for a debit.
func OfBooking(booking id.Transfer, suspense ledger.Account, amount money.Amount, at time.Time) Item {
	item := Open(Booked, booking, suspense, max(amount, -amount), at)
	if amount < 0 {
		item.Kind = SuspenseDebit
	}
	return item
}

// Owed reports whether i is a debt that still stands.
func (i Item) Owed() bool { return i.Kind == Advance && i.Outstanding > 0 }

// Clear returns i with less outstanding.
func (i Item) Clear(amount money.Amount) (Item, error) {
	if amount < 1 || amount > i.Outstanding {
		return i, ErrNotOutstanding
	}
	i.Outstanding -= amount
	return i, nil
}

// WriteOff is Clear for an amount that the bank gives up, or keeps.
func (i Item) WriteOff(amount money.Amount) (Item, error) {
	i, err := i.Clear(amount)
	if err == nil {
		i.WrittenOff += amount
	}
	return i, err
}

// Returned returns an advance once its payment has come back, and what the bank takes out of
// that payment: whatever is still owed, and whatever it had written off. So the customer
// gets back exactly what they had paid.
func (i Item) Returned() (after Item, repaid, recovered money.Amount) {
	if i.InDoubt {
		return i, 0, 0
	}
	repaid, recovered = i.Outstanding, i.WrittenOff
	i.Outstanding, i.WrittenOff = 0, 0
	return i, repaid, recovered
}
