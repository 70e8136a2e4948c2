package reconcile

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// Cause is why the two sides differ.
type Cause string

// The causes.
const (
	Fee              Cause = "fee" // the difference equals the route's fee
	AmountMismatch   Cause = "amount_mismatch"
	LateFile         Cause = "late_file" // the statement that may have the line has not come
	Duplicate        Cause = "duplicate"
	MissingOnOurs    Cause = "missing_on_our_side"
	MissingOnTheirs  Cause = "missing_on_their_side"
	ReturnNotApplied Cause = "return_not_applied" // the network sent money back, and the bank has not posted that
	UploadedReversal Cause = "uploaded_reversal"  // only an upload says that an urgent break's money came back
	Interest         Cause = "interest"           // which only a person can tell from any other credit
	Overbooked       Cause = "overbooked"         // operators booked more than the statements now bear out
	Other            Cause = "other"
)

// Causes lists every cause.
var Causes = []Cause{Fee, AmountMismatch, LateFile, Duplicate, MissingOnOurs, MissingOnTheirs, ReturnNotApplied, UploadedReversal, Interest, Overbooked, Other}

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

// ClearReason says why a break was cleared.
type ClearReason string

// The reasons.
const (
	StatementArrived   ClearReason = "statement_arrived"
	ReturnApplied      ClearReason = "return_applied"
	CreditReceived     ClearReason = "credit_received"
	TransferCorrected  ClearReason = "transfer_corrected"
	StatementWithdrawn ClearReason = "statement_withdrawn"
	Booked             ClearReason = "booked"
	SentBack           ClearReason = "sent_back"
	Superseded         ClearReason = "superseded" // by a break with another difference
)

// Difference is how the two sides disagree. Each side's figure is the money that
// came in under the reference, less what went out.
type Difference struct {
	Ours      money.Amount
	Theirs    money.Amount
	Currency  money.Currency
	Suggested Cause
	Urgent    bool // the network paid an attempt that the bank has concluded did not pay
}

// Break is a difference between the bank's books and a route's statements, and what became of it.
type Break struct {
	ID        id.Break
	Status    Status
	Route     string
	Reference string
	Transfer  id.Transfer
	Statement id.Statement // that brought it to light
	Amount    money.Amount // the size of the difference
	Difference
	OpenedAt time.Time

	Cause       Cause // as a person has confirmed it
	Note        string
	ConfirmedBy id.Operator
	ConfirmedAt time.Time

	Booking booking.Booking

	ClearedAt      time.Time
	ClearedBecause ClearReason
}

// describes reports whether b still stands for a difference, so that no new break has to replace it.
// A person who has confirmed b is not asked again only because the suggested cause has changed.
// The exceptions are a break that was waiting for a file, and an uploaded reversal, which needs an answer of its own.
func (b Break) describes(d Difference) bool {
	causeIsSettled := b.Status == Confirmed && b.Suggested != LateFile && b.Suggested != UploadedReversal && d.Suggested != UploadedReversal
	sameGap := b.Theirs-b.Ours == d.Theirs-d.Ours && b.Urgent == d.Urgent
	return sameGap && (b.Suggested == d.Suggested || causeIsSettled)
}

// isReversedOnlyByUpload reports whether b is urgent, and only an uploaded line says that its money
// has come back. Such a break stays until a second operator confirms it as an UploadedReversal.
func (b Break) isReversedOnlyByUpload(latest verdict, ours ourSide, theirs []rail.BookedLine) bool {
	cameBack := b.Urgent && ours.movedNoMoney && latest.Theirs > b.Theirs
	accepted := b.Suggested == UploadedReversal && b.Cause == UploadedReversal
	if !cameBack || accepted {
		return false
	}
	uploadedCredit := func(l rail.BookedLine) bool { return l.Amount > 0 && l.RestsOnUpload() }
	return slices.ContainsFunc(theirs, uploadedCredit) || len(theirs) > maxLines // one of the unread lines could be such a credit
}

// whyCleared says what has made b's difference go.
func (b Break) whyCleared(latest verdict, ours ourSide) ClearReason {
	switch {
	case ours.hasBooked(b.ID):
		return Booked
	case latest.Theirs != b.Theirs:
		return StatementArrived
	case slices.ContainsFunc(ours.expected, func(m movement) bool { return m.sentBack }):
		return SentBack
	case ours.returned && !ours.setByOperators:
		return ReturnApplied
	case b.Transfer.IsZero():
		return CreditReceived
	}
	return TransferCorrected
}
