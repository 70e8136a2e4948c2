// Package history says what a customer is shown of the entries on their account.
package history

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
)

// Entry is one line of a customer's history: one leg of a ledger transaction.
type Entry struct {
	SequenceNo    int64
	TransferID    id.Transfer // older apps need one, so without a transfer it is the id of the leg or of the transaction
	TransactionID id.Transaction
	Kind          string
	Direction     string
	Amount        money.Amount
	BalanceAfter  money.Amount
	Counterparty  Counterparty
	Memo          string
	Description   string // that a back end gave
	PostedAt      time.Time
}

// Counterparty is the other party to an entry's transfer.
type Counterparty struct {
	Name          string
	BankCode      string
	AccountNumber string
}

// Query selects entries. Paging goes by sequence number, which later entries cannot shift.
type Query struct {
	Account  id.Account
	From, To *time.Time // From is included, and To is not
	Before   *int64
	Limit    int
}

// Page is some entries, newest first.
type Page struct {
	AsOf    time.Time
	Entries []Entry
	Next    *int64 // the Before of the next page, if there is one
}

// Role is the part that an account has in a transfer.
type Role string

// The roles.
const (
	Source      Role = "source"
	Destination Role = "destination"
	ThirdParty  Role = "third party" // the account only has a leg in one of the transfer's transactions, or there is no transfer
)

// ForCustomer returns the entry as the account's holder may see it, given the rail of the entry's
// transfer and the account's role in it.
func (e Entry) ForCustomer(rail string, role Role) Entry {
	if role == ThirdParty { // who paid whom, and what for, is between the two of them
		e.Counterparty, e.Memo = Counterparty{}, ""
	}
	e.Counterparty.AccountNumber = mask.AccountNumber(e.Counterparty.AccountNumber)
	switch {
	case rail == "adjustment" || rail == "collection" || rail == "placement": // the other party is the bank itself
		e.Counterparty = Counterparty{}
		if e.Kind == "adjustment" {
			e.Kind = rail
		}
	case rail == "send_back": // the customer saw the sender's name when the money came
		if e.Kind == "payment" {
			e.Kind = rail
		}
	case role == Source:
		e.Counterparty.Name = mask.Name(e.Counterparty.Name) // or sending one won would buy anyone's name
	}
	return e
}
