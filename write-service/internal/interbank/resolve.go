package interbank

import (
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var errNotResolvable = problem.New(problem.Conflict, "not_resolvable",
	"Of transfers that were sent to another bank, an UNKNOWN one can be posted or failed, a FAILED one posted, and a POSTED one returned.")

// NeedToCorrect adds every row that a return or a resolution of a transfer to another bank touches.
func NeedToCorrect(needs *book.Needs, t transfer.Transfer) {
	needOutgoing(needs, t)
	needs.AccountNumbers = append(needs.AccountNumbers, ledger.ReceivableNumber(t.Currency))
}

// CheckResolution accepts an outcome that operators can force on a transfer as it stands.
func CheckResolution(t transfer.Transfer, outcome approval.Outcome) error {
	sent := t.LastSent().Attempt
	if sent == 0 {
		return errNotResolvable
	}
	switch status := t.Status(); {
	case status == transfer.Unknown && outcome != approval.Returned,
		status == transfer.Posted && outcome == approval.Returned,
		// Money that went and came back was never the customer's to pay.
		status == transfer.Failed && outcome == approval.Posted && t.Network.Attempts[sent-1].Fate != transfer.Returned:
		return nil
	}
	return errNotResolvable
}

// Resolve takes two operators' word for what the network did, and moves the money
// to match. It seals the attempt's fate too, so a late answer that agrees changes
// nothing, and one that does not is flagged.
func Resolve(b *book.Book, before transfer.Transfer, outcome approval.Outcome) (t transfer.Transfer, err error) {
	number := before.LastSent().Attempt
	attempt := before.Network.Attempts[number-1]
	attempt.Fate, attempt.Code = map[approval.Outcome]transfer.Fate{
		approval.Posted: transfer.Settled, approval.Failed: transfer.NeverProcessed, approval.Returned: transfer.Returned,
	}[outcome], string(transfer.Corrected)
	t = before.WithAttempt(number, attempt)
	t.NextActionAt, t.Attention = nil, ""

	switch source, _ := b.Accounts.Get(t.Source); {
	case outcome == approval.Returned && source.Status == ledger.Closed:
		return t, ledger.ErrAccountInactive
	case outcome == approval.Returned && t.Amount > money.MaxAmount-source.Balance:
		return t, ledger.ErrBalanceOverflow
	case outcome == approval.Returned:
		return payment.ReverseFromClearing(b, t, transfer.Corrected)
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
