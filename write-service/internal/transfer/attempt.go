package transfer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// Network is how a transfer to another bank has fared there.
type Network struct {
	Attempts      []Attempt `json:"attempts"`                 // all but the last are dead
	Inquiries     int       `json:"inquiries,omitzero"`       // that were sent about the last
	LastCheckedAt time.Time `json:"last_checked_at,omitzero"` // when its result was last found to be unknown
	UnreachableAt time.Time `json:"unreachable_at,omitzero"`  // when an escrow first failed to get there

	Recall     Recall       `json:"recall,omitzero"`
	Receivable money.Amount `json:"receivable,omitzero"` // what the bank lent the sender, when it learnt late that this was paid
	BankPaid   bool         `json:"bank_paid,omitzero"`  // their account was closed by then, and took no entry
	Refund     *Refund      `json:"refund,omitzero"`
	Parts      []Part       `json:"parts,omitzero"` // that have come back, into suspense
}

// Attempt is one sending of a payment, on one route. It commits before the call.
type Attempt struct {
	Route  string    `json:"route"`
	SendBy time.Time `json:"send_by"` // the gateway refuses it after this
	Fate   Fate      `json:"fate,omitzero"`
	Code   string    `json:"code,omitzero"` // the network's reason, or what kept it from being sent
	Seen   bool      `json:"seen,omitzero"` // the network has said that it has it
}

// Fate is how an attempt ended.
type Fate string

// The fates.
const (
	Undecided      Fate = ""
	Settled        Fate = "settled"
	Returned       Fate = "returned" // settled, and then sent back
	Rejected       Fate = "rejected"
	NeverSent      Fate = "never_sent"
	NeverProcessed Fate = "never_processed"
)

// Dead reports whether the attempt is proven to have moved no money.
func (f Fate) Dead() bool { return f == Rejected || f == NeverSent || f == NeverProcessed }

// Attention says why an operator has to look at a transfer.
type Attention string

// The reasons for attention.
const (
	Overdue           Attention = "overdue"            // UNKNOWN for too long; inquiries go on
	TriesSpent        Attention = "tries_spent"        // inquiries have stopped
	AwaitingStatement Attention = "awaiting_statement" // not found, on a route where that proves nothing
	Inconclusive      Attention = "inconclusive"       // the network answers, and proves nothing of the payment; inquiries go on
	RouteMissing      Attention = "route_missing"      // its route is no longer in the network file
	Vanished          Attention = "vanished"           // the network had it, and now cannot find it
	Unreachable       Attention = "unreachable"        // an escrow cannot be got to the other bank, and is still held
	RecallUnanswered  Attention = "recall_unanswered"  // the other bank has neither refused a recall nor sent the money

	Contradicted  Attention = "contradicted"   // an attempt was decided one way, and a late answer says the other
	ReturnRefused Attention = "return_refused" // what was sent back does not fit the payment
)

// Disputed reports whether money is in the wrong place.
func (a Attention) Disputed() bool { return a == Contradicted || a == ReturnRefused }

// Awaiting returns t waiting for a time, for an operator, for both or for neither.
// Nothing that a transfer goes on to do hides that money is in the wrong place.
func (t Transfer) Awaiting(at *time.Time, attention Attention) Transfer {
	t.NextActionAt = at
	if !t.Attention.Disputed() {
		t.Attention = attention
	}
	return t
}

// Party is one end of a transfer between banks.
type Party struct {
	Name string `json:"name"`
	Destination
}

// Sender is who sent a credit, with what their message named it by besides its TxId.
type Sender struct {
	Party
	UETR           UETR   `json:"uetr,omitempty"`
	SettlementDate string `json:"settlement_date,omitempty"`
}

// MostAttempts is how many attempts a transfer keeps.
const MostAttempts = 2

// WithAttempt returns t with an attempt replaced, or with one added after the last.
// Attempts are numbered from 1.
func (t Transfer) WithAttempt(number int, attempt Attempt) Transfer {
	attempts := slices.Clone(t.Network.Attempts)
	if number > len(attempts) {
		attempts, t.Network.Inquiries = append(attempts, attempt), 0
	}
	attempts[number-1] = attempt
	t.Network.Attempts = attempts
	return t
}

// Reference is an attempt's name on the network. It is made from the transfer's
// id, so a message leads to its transfer without an index.
type Reference struct {
	Transfer id.Transfer
	Attempt  int
}

const referencePrefix = "pay_"

// Reference returns that of t's latest attempt.
func (t Transfer) Reference() Reference { return Reference{t.ID, len(t.Network.Attempts)} }

// String fits ISO 20022's 35 characters.
func (r Reference) String() string {
	return fmt.Sprintf("%s%s_%d", referencePrefix, strings.TrimPrefix(r.Transfer.String(), r.Transfer.Prefix()), r.Attempt)
}

// ParseReference reads a reference. Any other text gives one that names nothing.
func ParseReference(text string) (r Reference) {
	body, number, _ := strings.Cut(strings.TrimPrefix(text, referencePrefix), "_")
	// A part that does not parse comes out differently when it is written again.
	r.Transfer, _ = id.Parse[id.Transfer](r.Transfer.Prefix() + body)
	r.Attempt, _ = strconv.Atoi(number)
	if r.Attempt < 1 || r.String() != text {
		return Reference{}
	}
	return r
}
