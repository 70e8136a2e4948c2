package interbank

import (
	"cmp"
	"slices"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var errNotResolvable = problem.New(problem.Conflict, "not_resolvable",
	"Of transfers that were sent to another bank, an UNKNOWN one or an escrow in doubt can be posted or failed, a FAILED one posted, and a POSTED one returned unless a part of it is back. A request lapses if its transfer changes.")

// NeedToCorrect adds every row that a return or a resolution of a transfer to another bank touches.
func NeedToCorrect(needs *book.Needs, t transfer.Transfer) {
	needOutgoing(needs, t)
	payment.NeedToRefund(needs, t)
}

// AttemptToResolve returns the attempt that a resolution is about: the one that
// the operator has named, or else the only one that it can be.
func AttemptToResolve(t transfer.Transfer, named int) (int, error) {
	first, last := slices.IndexFunc(t.Network.Attempts, func(a transfer.Attempt) bool { return a.Fate != transfer.NeverSent })+1, t.Paying().Attempt
	if named == 0 && t.Status() == transfer.Failed && first != last {
		return 0, problem.Field("attempt", "is required, since the transfer was sent on two routes: 1 or 2")
	}
	return cmp.Or(named, last), nil
}

// CheckResolution accepts a resolution that fits a transfer as it stands. What the
// network has said since it was asked for outranks it.
func CheckResolution(t transfer.Transfer, asked approval.Request) error {
	if t.Status() != asked.From || asked.Attempt < 1 || asked.Attempt > len(t.Network.Attempts) {
		return errNotResolvable
	}
	switch fate := t.Network.Attempts[asked.Attempt-1].Fate; {
	case asked.From == transfer.Unknown && asked.Outcome != approval.Returned && fate == transfer.Undecided,
		t.InDoubt() && asked.Outcome != approval.Returned,
		asked.From == transfer.Posted && asked.Outcome == approval.Returned && fate == transfer.Settled && t.ReturnedInParts(asked.Attempt) == 0,
		// Money that went and came back was never the customer's to pay.
		asked.From == transfer.Failed && asked.Outcome == approval.Posted && (fate == transfer.Rejected || fate == transfer.NeverProcessed):
		return nil
	}
	return errNotResolvable
}

// Resolve takes two operators' word for what the network did, and moves the money
// to match. It seals the attempt's fate too, so a late answer that agrees changes
// nothing, and one that does not is flagged.
func Resolve(b *book.Book, before transfer.Transfer, asked approval.Request) (t transfer.Transfer, err error) {
	number, outcome := asked.Attempt, asked.Outcome
	attempt := before.Network.Attempts[number-1]
	attempt.Fate, attempt.Code = map[approval.Outcome]transfer.Fate{
		approval.Posted: transfer.Settled, approval.Failed: transfer.NeverProcessed, approval.Returned: transfer.Returned,
	}[outcome], string(transfer.Corrected)
	t = before.WithAttempt(number, attempt)
	t.NextActionAt, t.Attention = nil, ""

	switch {
	case outcome == approval.Returned:
		return payment.Refund(b, t, transfer.Corrected)
	case t.Status() == transfer.Failed:
		return payment.PostLate(b, t)
	case outcome == approval.Posted:
		t, err = t.Apply(b.Now, transfer.Corrected, transfer.Confirm)
	default:
		t, err = t.Apply(b.Now, transfer.NotProcessed, transfer.Reject)
	}
	if err != nil {
		return t, err
	}
	return payment.EndHold(b, before, t)
}
