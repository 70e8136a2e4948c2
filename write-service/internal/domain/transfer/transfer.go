// Package transfer holds what a transfer is, and the states that it can pass through.
package transfer

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// Rail is the way that a transfer's money travels.
type Rail string

// The rails.
const (
	Internal   Rail = "internal"    // between two accounts at this bank
	Interbank  Rail = "interbank"   // to another bank
	Incoming   Rail = "incoming"    // from another bank
	Adjustment Rail = "adjustment"  // to or from a funding account, by two operators
	Settlement Rail = "settlement"  // a day's net position with another bank
	PartReturn Rail = "part_return" // some of a payment, from another bank into suspense
	Booking    Rail = "booking"     // a break, between the settlement account and another of the bank's own

	// Two operators clear an open item by one of these.
	Collection Rail = "collection" // from a customer to the receivable account
	Placement  Rail = "placement"  // from suspense to a customer
	WriteOff   Rail = "write_off"  // between either of those accounts and an expense or income account
)

// Reason says why a transfer took a step. A FAILED transfer's is the code of its problem.
type Reason string

// Why a transfer to another bank fails.
const (
	RailRejected    Reason = "rail_rejected"
	RailUnavailable Reason = "rail_unavailable"
	NotProcessed    Reason = "not_processed"
)

// Why a transfer that has waited goes on, or fails.
const (
	FellDue        Reason = "due"
	Released       Reason = "released"
	Cancelled      Reason = "cancelled"
	ReviewRejected Reason = "review_rejected"
	ReviewExpired  Reason = "review_expired"

	DelegationRevoked Reason = "delegation_revoked"
	Missed            Reason = "missed" // the bank could not make a standing order's payment in time
)

// Corrected is why two operators made a transfer take a step.
const Corrected Reason = "corrected"

// Retryable reports whether sending again, with a new key, may help: the cause
// lay with the banks and may have passed.
func (r Reason) Retryable() bool {
	return r == RailUnavailable || r == NotProcessed || r == ReviewExpired || r == Missed
}

// Transfer is a request to move money, and what became of it.
type Transfer struct {
	ID   id.Transfer
	Key  Key
	Hash Hash
	Request

	Rail               Rail
	DestinationAccount id.Account     // zero at another bank, or if there is no such account
	Transaction        id.Transaction // the one that posted it
	SourceVersion      int64          // the source account's version after this transfer's latest effect
	UsageDay           *time.Time     // the day whose limit it counts against, if any
	UsageCurrency      money.Currency // in which it was counted; empty if that was with the payer's won

	Fee       money.Amount // held or posted with the amount; zero once the transfer has failed
	FreeMonth *time.Time   // the month of whose free transfers it is one

	Owner         id.Customer      // of the source account, if a delegate sent it
	Delegation    id.Delegation    // under which they did
	Recipient     id.Customer      // whom an escrow is held for, if they are at this bank
	Device        id.Device        // that sent it; kept only if it had to wait
	Batch         id.Batch         // of which it is a line
	StandingOrder id.StandingOrder // of which it is a payment

	Sender       *Sender // of an Incoming transfer
	NetworkState NetworkState
	NextActionAt *time.Time // when a worker takes it up
	Attention    Attention

	Steps     []Step // never empty
	CreatedAt time.Time
	UpdatedAt time.Time
}

// Receive returns a new transfer, RECEIVED.
func Receive(key Key, request Request, rail Rail, at time.Time) Transfer {
	return Transfer{
		ID: id.New[id.Transfer](), Key: key, Hash: request.Hash(), Request: request.normal(), Rail: rail,
		Steps: []Step{{To: Received}}, CreatedAt: at, UpdatedAt: at,
	}
}

// Caller returns the customer who sent t.
func (t Transfer) Caller() id.Customer { return id.Customer(t.Key.Caller) }

// Payer returns the customer whose money it is, and whose limits it counts against.
func (t Transfer) Payer() id.Customer { return cmp.Or(t.Owner, t.Caller()) }

// Status returns where t stands.
func (t Transfer) Status() Status { return t.LastStep().To }

// LastStep returns the step that brought t to its status.
func (t Transfer) LastStep() Step { return t.Steps[len(t.Steps)-1] }

// Booked reports whether t is in the history of its accounts.
func (t Transfer) Booked() bool { return t.Status() == Posted || t.Status() == Reversed }

// Reason returns why t took its latest step.
func (t Transfer) Reason() Reason { return t.LastStep().Reason }
