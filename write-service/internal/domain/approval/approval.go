// Package approval holds the maker-checker rule: money that an operator asks to
// move, and access that they ask to give, wait for a second operator.
package approval

import (
	"cmp"
	"reflect"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Why a decision is refused.
var (
	ErrOwnRequest = problem.New(problem.Forbidden, "maker_checker_violation", "A request is decided by someone other than who made it.")
	ErrDecided    = problem.New(problem.Conflict, "already_decided", "The request has already ended another way.")
)

// Status is where a request stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Approved  Status = "approved"
	Rejected  Status = "rejected"
	Obsolete  Status = "obsolete"  // it can no longer apply, and did nothing
	Withdrawn Status = "withdrawn" // by its maker
)

// Kind is what a request asks for.
type Kind string

// The kinds.
const (
	Adjustment Kind = "adjustment"  // to credit or debit a customer's account, against the funding account
	Reversal   Kind = "reversal"    // to take a POSTED transfer's money back
	Resolution Kind = "resolution"  // to force the result of a transfer to another bank
	SendBack   Kind = "send_back"   // to return money from another bank to its sender
	Device     Kind = "device"      // to let a key sign in as a customer
	Operator   Kind = "operator"    // to invite a new operator
	BackEnd    Kind = "service"     // to register a back end, with its first key
	BackEndKey Kind = "service_key" // to give a back end another key

	Erasure    Kind = "erasure"    // to remove a closed customer's name, memos and keys
	Withdrawal Kind = "withdrawal" // to have an uploaded statement no longer count
	Booking    Kind = "booking"    // to take a break's difference into one of the bank's own accounts
	Import     Kind = "import"     // to let a file of customers and balances from another core be imported

	// These clear an open item.
	Collection Kind = "collection" // to take an advance from the customer who owes it
	Placement  Kind = "placement"  // to pay money in suspense into a customer's account
	WriteOff   Kind = "write_off"  // to bear an advance as a loss, or keep what is in suspense
)

// GivesAccess reports whether a request of this kind has an Access, and no account or amount.
func (k Kind) GivesAccess() bool { return k == Device || k == Operator || k.IsForBackEnd() }

// IsForBackEnd reports whether a request of this kind lets a key sign in as a back end.
func (k Kind) IsForBackEnd() bool { return k == BackEnd || k == BackEndKey }

// CorrectsTransfer reports whether a request of this kind is about a transfer that exists already.
func (k Kind) CorrectsTransfer() bool { return k == Reversal || k == Resolution }

// ClearsItem reports whether a request of this kind is about an open item.
func (k Kind) ClearsItem() bool { return k == Collection || k == Placement || k == WriteOff }

// Access is a customer with the keys and label of any new device, or the name and roles of a new operator.
type Access struct {
	Customer  id.Customer        `json:"customer_id,omitzero"`
	Key       customer.DeviceKey `json:"key,omitzero"`
	StepUpKey customer.DeviceKey `json:"step_up_key,omitzero"`
	Label     string             `json:"label,omitzero"`
	Name      string             `json:"name,omitzero"`
	Roles     []string           `json:"roles,omitzero"`

	// A back end has a Name too.
	BackEnd    id.BackEnd `json:"client_id,omitzero"` // zero in the request that registers it
	Scopes     []string   `json:"scopes,omitzero"`
	BackEndKey []byte     `json:"client_key,omitzero"` // SPKI DER
}

// Outcome is what a resolution says that the network did.
type Outcome string

// The outcomes.
const (
	Posted   Outcome = "posted"
	Failed   Outcome = "failed"
	Returned Outcome = "returned"
)

// Request is what an operator asks for.
type Request struct {
	Kind     Kind
	Reason   string
	Transfer id.Transfer // the one to correct; for any other that moves money, the one that has carried it out

	Outcome Outcome
	Attempt int             // whose outcome it is
	From    transfer.Status // the transfer's when it was asked for

	Account   id.Account // the one to adjust, or the transfer's source
	Direction ledger.Direction
	Amount    money.Amount

	OpenItem  id.OpenItem  // to clear, from or into Account
	Statement id.Statement // to withdraw, or whose line asked for a resolution
	Break     id.Break     // that it is a way out of
	Import    id.Import    // to allow
	BookTo    string       // the name of the bank's own account that a booking or a write-off goes to
	BankCode  string       // to which a send-back goes
	Access    Access
}

// Repeats reports whether r, as an operator gave it, asks for the same as one that was stored.
func (r Request) Repeats(stored Request) bool {
	if r.Kind.CorrectsTransfer() || r.Kind == SendBack && !r.Transfer.IsZero() {
		r.Account, r.Amount, r.From, r.Attempt = stored.Account, stored.Amount, stored.From, cmp.Or(r.Attempt, stored.Attempt)
	} else {
		r.Transfer = stored.Transfer
	}
	if r.Kind.ClearsItem() { // what was left out came from the item
		r.Account, r.Amount = cmp.Or(r.Account, stored.Account), cmp.Or(r.Amount, stored.Amount)
	}
	if r.Kind == Booking { // these came from the break
		r.Account, r.Direction, r.Amount = stored.Account, stored.Direction, cmp.Or(r.Amount, stored.Amount)
	}
	if r.Kind == SendBack {
		r.Account, r.Amount, r.Statement, r.BankCode = stored.Account, stored.Amount, stored.Statement, cmp.Or(r.BankCode, stored.BankCode)
	}
	r.Reason, stored.Reason = typed.Normal(r.Reason), typed.Normal(stored.Reason)
	return reflect.DeepEqual(r, stored)
}

// Approval is a request and its decision.
type Approval struct {
	ID id.Approval
	Request
	Currency     money.Currency // the account's
	AccountOwner id.Customer
	RequestedBy  id.Operator
	CreatedAt    time.Time

	Status    Status
	DecidedBy id.Operator
	DecidedAt *time.Time
	Device    id.Device // that approving it enrolled

	ObsoleteReason string
}

// Decide returns a after an operator's verdict. Repeating a verdict changes nothing.
func (a Approval) Decide(verdict Status, by id.Operator, at time.Time) (Approval, error) {
	switch {
	case by == a.RequestedBy:
		return Approval{}, ErrOwnRequest
	case a.Status == verdict:
		return a, nil
	case a.Status != Pending:
		return Approval{}, a.refusalOf(verdict)
	}
	a.Status, a.DecidedBy, a.DecidedAt = verdict, by, &at
	return a, nil
}
