// Package voucher holds what a back end says about a ledger transaction that it posts: its legs,
// its descriptions and its metadata. A voucher is to such a transaction what a transfer is to a payment.
package voucher

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// Voucher is a request that has been posted. It has the id of its ledger transaction.
type Voucher struct {
	ID       id.Transaction
	Key      Key
	PostedAt time.Time
	Request
}

// Leg is one debit or credit that a back end asks for.
type Leg struct {
	Account     id.Account
	Direction   ledger.Direction
	Amount      money.Amount
	Description string  // empty if it has none but its transaction's
	Hold        id.Hold // that a debit captures, if any
	KeepRest    bool    // of that hold, for a later capture

	// These are set when it is posted.
	ID       id.Transfer // stands for a transfer's in the customer's history and notification
	Sequence int64       // of its entry
}

// Transaction returns the ledger transaction that posts the voucher.
func (v Voucher) Transaction() ledger.Transaction {
	return ledger.Transaction{ID: v.ID, Kind: v.Kind(), Currency: v.Currency, At: v.PostedAt, Reverses: v.Reverses}
}

// Kind returns the kind of that transaction.
func (r Request) Kind() ledger.Kind {
	if r.Reverses.IsZero() {
		return ledger.Direct
	}
	return ledger.Reversal
}

// Reversal returns the request that undoes the voucher. It has the same metadata, so that a search finds both.
func (v Voucher) Reversal(description string) Request {
	reversal := Request{Currency: v.Currency, Description: description, Metadata: v.Metadata, Reverses: v.ID}
	for _, leg := range v.Legs {
		reversal.Legs = append(reversal.Legs, Leg{Account: leg.Account, Direction: leg.Direction.Opposite(), Amount: leg.Amount})
	}
	return reversal
}

// PostingOrder returns the positions of the legs in the order in which they are applied. Credits come
// first, so that a debit can be paid from a credit of the same transaction, wherever the two are listed.
func (r Request) PostingOrder() []int {
	var credits, debits []int
	for i, leg := range r.Legs {
		if leg.Direction == ledger.Credit {
			credits = append(credits, i)
		} else {
			debits = append(debits, i)
		}
	}
	return slices.Concat(credits, debits)
}

// NetOf returns what all the legs add to an account's balance.
func (r Request) NetOf(account id.Account) (net money.Amount) {
	for _, leg := range r.Legs {
		switch {
		case leg.Account != account:
		case leg.Direction == ledger.Credit:
			net += leg.Amount
		default:
			net -= leg.Amount
		}
	}
	return net
}
