// Package history says what a customer is shown of the entries on their account.
package history

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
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

	Returned      bool // it has been undone, or it undoes another
	NameAwaited   bool // another bank is still to be asked who the counterparty is
	Batch         id.Batch
	StandingOrder id.StandingOrder
}

// Counterparty is the other party to an entry's transfer.
type Counterparty struct {
	Name          string
	BankCode      string
	AccountNumber string

	// These are shown only to a customer who owns both accounts.
	Account     id.Account
	AccountName string
}

// Query selects entries. Paging goes by sequence number, which later entries cannot shift.
type Query struct {
	Account  id.Account
	From, To *time.Time // From is included, and To is not
	Since    int64      // the lowest sequence number
	Before   *int64
	Limit    int
	Delegate bool // the reader does not own the account

	Direction            string // "" for both
	MinAmount, MaxAmount *money.Amount
}

// Span is the entries of a period. They are numbered from First, with no gap, to just below End.
type Span struct {
	First, End int64
	AsOf       time.Time
}

// Len returns how many entries there are.
func (s Span) Len() int64 { return max(s.End-s.First, 0) }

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

// Viewpoint is how an account, and whoever reads it, stand to a transfer.
type Viewpoint struct {
	Rail     string
	Role     Role
	OwnMove  bool // both of its accounts have one owner
	Delegate bool // the reader is not that owner
}

// ForCustomer returns the entry as a customer may see it.
func (e Entry) ForCustomer(from Viewpoint) Entry {
	// Who paid whom, and what for, is between the two of them. A fee is paid to the bank.
	if from.Role == ThirdParty || e.Kind == "fee" || e.Kind == "fee_refund" {
		e.Counterparty, e.Memo, e.NameAwaited = Counterparty{}, "", false
	}
	if from.Role != Source {
		e.Batch, e.StandingOrder = id.Batch{}, id.StandingOrder{}
	}
	switch {
	case from.withBank() && e.Kind == "adjustment":
		e.Kind = from.Rail
	case from.Rail == "send_back" && e.Kind == "payment":
		e.Kind, e.Returned = from.Rail, true
	}
	e.Counterparty = from.show(e.Counterparty)
	return e
}

// withBank reports whether the other party is the bank itself.
func (v Viewpoint) withBank() bool {
	return v.Rail == "adjustment" || v.Rail == "collection" || v.Rail == "placement"
}

// show returns what may be seen of the other party.
func (v Viewpoint) show(other Counterparty) Counterparty {
	if v.withBank() {
		return Counterparty{}
	}
	other.AccountNumber = mask.AccountNumber(other.AccountNumber)
	if !v.OwnMove || v.Delegate {
		other.Account, other.AccountName = id.Account{}, ""
	}
	// Without the mask, sending one won would buy anyone's name. Whoever sends money back saw the name when it came.
	if v.Role == Source && !v.OwnMove && v.Rail != "send_back" {
		other.Name = mask.Name(other.Name)
	}
	return other
}

// ErrArchived is the answer about entries whose period has been detached.
var ErrArchived = problem.Archived("That part of the account's history")

// EndingAtArchive is for a page of a list that reaches an account's first ones, which are
// archived. The list must not seem to end without those, so its last page has a next, and that one is refused.
func (p Page) EndingAtArchive(archived int64) (Page, error) {
	switch {
	case p.Next != nil:
	case len(p.Entries) == 0:
		return Page{}, ErrArchived
	default:
		p.Next = new(archived + 1)
	}
	return p, nil
}
