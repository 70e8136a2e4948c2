package ledger

import (
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// Kind says why a transaction was posted. A transfer has at most one of each.
type Kind string

// The kinds of transaction.
const (
	Payment    Kind = "payment"
	Adjustment Kind = "adjustment"
	Reversal   Kind = "reversal"
	Advance    Kind = "advance"   // the bank lends a sender what they lack for a payment that it learnt of late
	Repayment  Kind = "repayment" // and takes back what is outstanding if the payment returns
	Recovery   Kind = "recovery"  // along with any of it that had been written off
	Settlement Kind = "settlement"
)

// Transaction is a set of entries that sum to zero in one currency.
type Transaction struct {
	ID       id.Transaction
	Transfer id.Transfer
	Kind     Kind
	Currency money.Currency
	At       time.Time
	Reverses id.Transaction // set on a Reversal, and only there
}

// Direction is the side of an entry, as the account's owner sees it.
type Direction string

// The two sides.
const (
	Debit  Direction = "debit"  // money leaves the account
	Credit Direction = "credit" // money arrives
)

// Entry is one line of an account's history. It is never changed.
type Entry struct {
	Transaction  id.Transaction
	Account      id.Account
	Direction    Direction
	Amount       money.Amount
	Sequence     int64
	BalanceAfter money.Amount
	At           time.Time
}

// Posting is a transaction with all its effects, ready to be stored. It has one
// debit and one credit of one amount, so it cannot fail to balance.
type Posting struct {
	Transaction   Transaction
	Debit, Credit Entry
	From, To      Account // as they are afterwards
}

// Post moves an amount from one account to another.
func Post(t Transaction, from, to Account, amount money.Amount) (Posting, error) {
	switch {
	case !amount.Movable() || (t.Kind == Reversal) == t.Reverses.IsZero():
		return Posting{}, fmt.Errorf("transaction %s, a %s of %d, is malformed", t.ID, t.Kind, amount)
	case from.ID == to.ID:
		return Posting{}, ErrSameAccount
	case from.Status == Closed || to.Status == Closed:
		return Posting{}, ErrAccountInactive
	case from.Currency != t.Currency || to.Currency != t.Currency:
		return Posting{}, ErrCurrencyMismatch
	case !from.BelongsToBank() && amount > from.Available():
		return Posting{}, ErrInsufficientFunds
	}
	fromBalance, fromFits := from.Balance.Add(-amount)
	toBalance, toFits := to.Balance.Add(amount)
	if !fromFits || !toFits || (!to.BelongsToBank() && toBalance > money.MaxAmount) {
		return Posting{}, ErrBalanceOverflow
	}

	p := Posting{Transaction: t}
	p.From, p.Debit = from.enter(t, Debit, amount, fromBalance)
	p.To, p.Credit = to.enter(t, Credit, amount, toBalance)
	return p, nil
}

func (a Account) enter(t Transaction, direction Direction, amount, balance money.Amount) (Account, Entry) {
	a.Balance = balance
	a.LastSequence++
	a = a.changed(t.At)
	return a, Entry{
		Transaction: t.ID, Account: a.ID, Direction: direction, Amount: amount,
		Sequence: a.LastSequence, BalanceAfter: balance, At: a.UpdatedAt,
	}
}
