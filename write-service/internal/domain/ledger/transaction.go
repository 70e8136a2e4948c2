package ledger

import (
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
	Repayment  Kind = "repayment" // the bank takes back what is still owed of an advance, when that payment is returned
	Recovery   Kind = "recovery"  // the bank takes back what it had written off of an advance, at the same time
	Settlement Kind = "settlement"
	Fee        Kind = "fee"        // what the sender paid the bank, in the same commit as the payment
	FeeRefund  Kind = "fee_refund" // that fee, given back in the same commit as the reversal

	// These belong to no transfer, and nor does the reversal of the first.
	Direct  Kind = "posting" // a back end chose its legs
	Opening Kind = "opening" // balances that were brought from another core
)

// PostsTransfer reports whether a transaction of this kind is the one that makes its transfer POSTED.
func (k Kind) PostsTransfer() bool { return k == Payment || k == Adjustment || k == Settlement }

// Transaction is a set of entries that sum to zero in one currency.
type Transaction struct {
	ID       id.Transaction
	Transfer id.Transfer // zero if it belongs to none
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

// Opposite returns the other side.
func (d Direction) Opposite() Direction {
	if d == Debit {
		return Credit
	}
	return Debit
}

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
