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

// NetworkState is what has happened to a transfer on its way to another bank, and since.
type NetworkState struct {
	Attempts      []Attempt `json:"attempts"`                 // all but the last were found to have moved no money
	Inquiries     int       `json:"inquiries,omitzero"`       // how many were sent about the last attempt
	LastCheckedAt time.Time `json:"last_checked_at,omitzero"` // when the result was last found to be still unknown
	UnreachableAt time.Time `json:"unreachable_at,omitzero"`  // when an escrow or a batch's line first failed to reach the other bank

	Recall Recall `json:"recall,omitzero"`

	// These two apply when the bank learns that a FAILED transfer was paid after all.
	Receivable money.Amount `json:"receivable,omitzero"` // the part that the sender could not cover, and owes the bank
	BankPaid   bool         `json:"bank_paid,omitzero"`  // the sender's account was closed, so the bank paid it all and that account has no entry

	Refund *Refund `json:"refund,omitzero"` // where the money went when the whole payment was returned
	Parts  []Part  `json:"parts,omitzero"`  // partial returns, which go into suspense

	Original *Original `json:"original,omitzero"` // of a SendBack
}

// Attempt is one try at sending a transfer's payment, on one route. It is committed before the call is made.
type Attempt struct {
	Route         string        `json:"route"`
	SendBy        time.Time     `json:"send_by"` // the network must refuse the payment if it arrives later
	Result        AttemptResult `json:"fate,omitzero"`
	Code          string        `json:"code,omitzero"` // the network's reason for the result, or what kept the payment from being sent
	SeenByNetwork bool          `json:"seen,omitzero"` // the network has said that it has the payment, or a statement shows a debit
}

// AttemptResult is how an attempt ended.
type AttemptResult string

// The results of an attempt.
const (
	Undecided      AttemptResult = ""
	Settled        AttemptResult = "settled"
	Returned       AttemptResult = "returned"        // it settled, and the money was then sent back
	Rejected       AttemptResult = "rejected"        // the network refused it
	NeverSent      AttemptResult = "never_sent"      // it did not leave the bank
	NeverProcessed AttemptResult = "never_processed" // it may have left, and the network is proven not to have acted on it
)

// MovedNoMoney reports whether the attempt is proven not to have paid.
func (r AttemptResult) MovedNoMoney() bool {
	return r == Rejected || r == NeverSent || r == NeverProcessed
}

// Party is the sender or the recipient of a payment between banks.
type Party struct {
	Name string `json:"name"`
	Destination
}

// Sender is who sent a payment from another bank. It also keeps the payment's UETR and
// settlement date, which with its reference tell a repeat from a new payment.
type Sender struct {
	Party
	UETR           UETR   `json:"uetr,omitempty"`
	SettlementDate string `json:"settlement_date,omitempty"`
}

// MaxAttempts is how many attempts a transfer can have.
const MaxAttempts = 2

// Attempt returns one of t's attempts, which are numbered from 1.
func (t Transfer) Attempt(number int) Attempt { return t.NetworkState.Attempts[number-1] }

// WithAttempt returns t with an attempt replaced, or with one added after the last.
func (t Transfer) WithAttempt(number int, attempt Attempt) Transfer {
	attempts := slices.Clone(t.NetworkState.Attempts)
	if number > len(attempts) {
		attempts, t.NetworkState.Inquiries = append(attempts, attempt), 0
	}
	attempts[number-1] = attempt
	t.NetworkState.Attempts = attempts
	return t
}

// Reference identifies one attempt. Its text is what the bank stores and shows to operators, and is made
// from the transfer's id, so it leads to the transfer without an index. What a network calls
// the attempt is up to the route's connector.
type Reference struct {
	Transfer id.Transfer
	Attempt  int // from 1
}

// ReferencePrefix starts the text of every Reference.
const ReferencePrefix = "pay_"

// Reference returns the reference of t's latest attempt.
func (t Transfer) Reference() Reference { return Reference{t.ID, len(t.NetworkState.Attempts)} }

// String returns the reference's text, which is stored and never changes. It fits ISO 20022's 35 characters.
func (r Reference) String() string {
	return fmt.Sprintf("%s%s_%d", ReferencePrefix, strings.TrimPrefix(r.Transfer.String(), r.Transfer.Prefix()), r.Attempt)
}

// ParseReference reads the text of a reference. It returns the zero Reference for any other text.
func ParseReference(text string) (r Reference) {
	body, number, _ := strings.Cut(strings.TrimPrefix(text, ReferencePrefix), "_")
	// Errors are ignored, because a part that does not parse makes the comparison below fail.
	r.Transfer, _ = id.Parse[id.Transfer](r.Transfer.Prefix() + body)
	r.Attempt, _ = strconv.Atoi(number)
	if r.Attempt < 1 || r.String() != text {
		return Reference{}
	}
	return r
}
