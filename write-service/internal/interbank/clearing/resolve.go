package clearing

import (
	"cmp"
	"slices"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

var errNotResolvable = problem.New(problem.Conflict, "not_resolvable",
	"Of transfers that were sent to another bank, an UNKNOWN one or an escrow in doubt can be posted or failed, a FAILED one posted, and a POSTED one returned unless a part of it is back. A request lapses if its transfer changes.")

// NeedToCorrect declares every row that a return or a resolution of a transfer to another bank touches.
func NeedToCorrect(needs *book.Needs, t transfer.Transfer) {
	needToEndHold(needs, t)
	payment.NeedToRefund(needs, t)
}

// AttemptToResolve returns the attempt that a resolution is about: the one that the
// operator has named, or, if named is zero, the only one that it can be.
func AttemptToResolve(t transfer.Transfer, named int) (int, error) {
	firstSent := 1 + slices.IndexFunc(t.NetworkState.Attempts, func(a transfer.Attempt) bool { return a.Result != transfer.NeverSent })
	likeliest := t.PayingAttempt().Attempt
	if named == 0 && t.Status() == transfer.Failed && firstSent != likeliest {
		return 0, problem.Field("attempt", "is required, since the transfer was sent on two routes: 1 or 2")
	}
	return cmp.Or(named, likeliest), nil
}

// CheckResolution returns an error unless a resolution fits a transfer as it stands. Anything
// that the network has said since the resolution was requested takes precedence over it.
func CheckResolution(t transfer.Transfer, asked approval.Request) error {
	if t.Status() != asked.From || asked.Attempt < 1 || asked.Attempt > len(t.NetworkState.Attempts) {
		return errNotResolvable
	}
	var fits bool
	switch result := t.Attempt(asked.Attempt).Result; {
	case asked.Outcome == approval.Returned:
		fits = asked.From == transfer.Posted && result == transfer.Settled && t.ReturnedInParts(asked.Attempt) == 0
	case asked.From == transfer.Unknown:
		fits = result == transfer.Undecided
	case asked.From == transfer.Failed:
		// An attempt that was returned cannot be posted: money that went and came back is not the customer's to pay.
		fits = asked.Outcome == approval.Posted && (result == transfer.Rejected || result == transfer.NeverProcessed)
	default:
		fits = t.InDoubt()
	}
	if !fits {
		return errNotResolvable
	}
	return nil
}

// Resolve applies two operators' word for what the network did, and moves the money to match.
// It records the attempt's result too, so a late answer that agrees changes nothing, and
// one that disagrees calls an operator.
func Resolve(b *book.Book, before transfer.Transfer, asked approval.Request) (t transfer.Transfer, err error) {
	number, outcome := asked.Attempt, asked.Outcome
	attempt := before.Attempt(number)
	attempt.Result, attempt.Code = map[approval.Outcome]transfer.AttemptResult{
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
