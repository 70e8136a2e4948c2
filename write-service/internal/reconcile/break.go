// Package reconcile holds the bank's books to each route's statements. It settles
// what a gateway's statement proves, and queues every other difference as a break, for a
// person. The unit is a reference on a route: all that either side has booked under it.
package reconcile

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// Cause is why the two sides differ.
type Cause string

// The causes.
const (
	Fee              Cause = "fee"
	AmountMismatch   Cause = "amount_mismatch"
	LateFile         Cause = "late_file"
	Duplicate        Cause = "duplicate"
	MissingOnOurs    Cause = "missing_on_our_side"
	MissingOnTheirs  Cause = "missing_on_their_side"
	ReturnNotApplied Cause = "return_not_applied"
	UploadedReversal Cause = "uploaded_reversal" // only an upload says that an urgent break's money came back
	Other            Cause = "other"
)

// Causes lists every cause.
var Causes = []Cause{Fee, AmountMismatch, LateFile, Duplicate, MissingOnOurs, MissingOnTheirs, ReturnNotApplied, UploadedReversal, Other}

// Status is where a break stands.
type Status string

// The statuses.
const (
	Open      Status = "open"
	Confirmed Status = "confirmed" // a person has named the cause, and the books still differ
	Cleared   Status = "cleared"   // the difference has gone
)

// Statuses lists every status.
var Statuses = []Status{Open, Confirmed, Cleared}

// Ending says how a difference went.
type Ending string

// The endings.
const (
	StatementArrived  Ending = "statement_arrived"
	ReturnApplied     Ending = "return_applied"
	CreditReceived    Ending = "credit_received"
	TransferCorrected Ending = "transfer_corrected"
	Superseded        Ending = "superseded" // by a break with another difference
)

// Difference is how the two sides disagree. Each side's figure is the money that
// came in under the reference, less what went out.
type Difference struct {
	Ours      money.Amount   `json:"ours"`
	Theirs    money.Amount   `json:"theirs"`
	Currency  money.Currency `json:"currency"`
	Suggested Cause          `json:"suggested_cause"`
	Urgent    bool           `json:"urgent"` // the network paid what the bank holds to be dead
}

// Break is a difference, and what became of it.
type Break struct {
	ID        id.Break     `json:"break_id"`
	Status    Status       `json:"status"`
	Route     string       `json:"route"`
	Reference string       `json:"reference"`
	Transfer  id.Transfer  `json:"transfer_id,omitzero"`
	Statement id.Statement `json:"statement_id,omitzero"`
	Amount    money.Amount `json:"amount"`
	Difference
	OpenedAt time.Time `json:"opened_at"`

	Cause       Cause       `json:"cause,omitzero"`
	Note        string      `json:"note,omitzero"`
	ConfirmedBy id.Operator `json:"confirmed_by,omitzero"`
	ConfirmedAt time.Time   `json:"confirmed_at,omitzero"`

	ClearedAt      time.Time `json:"cleared_at,omitzero"`
	ClearedBecause Ending    `json:"cleared_because,omitzero"`
}

// stillSays reports whether b stands for a difference. What a person has confirmed
// is not asked again for the sake of a new suggestion, unless it waited for a file,
// or the suggestion is itself a question.
func (b Break) stillSays(d Difference) bool {
	sameCause := b.Suggested == d.Suggested || b.Status == Confirmed && b.Suggested != LateFile && d.Suggested != UploadedReversal
	return sameCause && b.Theirs-b.Ours == d.Theirs-d.Ours && b.Urgent == d.Urgent
}

// secondLook returns what b must go on saying, if b is urgent and its money has come
// back on one operator's word. That stands until another confirms it with this cause.
func (b Break) secondLook(now verdict, ours position, theirs []Line) (d Difference, needed bool) {
	byUpload := len(theirs) > maxLines || slices.ContainsFunc(theirs, func(l Line) bool { return l.Amount > 0 && l.uploaded() })
	accepted := b.Suggested == UploadedReversal && b.Cause == UploadedReversal
	d = b.Difference
	d.Suggested = UploadedReversal
	return d, b.Urgent && ours.dead && now.Theirs > b.Theirs && byUpload && !accepted
}

// ending says what has made b's difference go.
func (b Break) ending(now verdict, ours position) Ending {
	switch {
	case now.Theirs != b.Theirs:
		return StatementArrived
	case ours.returned && !ours.forced:
		return ReturnApplied
	case b.Transfer.IsZero():
		return CreditReceived
	}
	return TransferCorrected
}
