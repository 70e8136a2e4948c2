package payment

import (
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// schedule returns a transfer that waits for its execute_at.
func schedule(t transfer.Transfer, payee ledger.Account) transfer.Transfer {
	t.DestinationAccount = payee.ID
	if t.Hold == transfer.Escrow {
		t.Recipient = payee.Owner
	}
	return t.Awaiting(new(t.ExecuteAt), "")
}

var errBankInMaintenance = problem.New(problem.Declined, string(transfer.RailUnavailable), "That bank is closed for maintenance.")

// execute sends a scheduled transfer's money on its way, or changes nothing and
// says why it cannot go. Its funds and its limits were checked when it was held.
func (r Rules) execute(b *book.Book, t transfer.Transfer, why transfer.Reason) (transfer.Transfer, error) {
	if batch, _ := book.Batches.Find(b, t.Batch); batch.StopReason != "" {
		return t, Explain(batch.StopReason)
	}
	// An escrow goes even so, or an owner could cancel one by revoking the delegate who sent it.
	if t.Hold == transfer.Delayed && !delegationStands(b, t) {
		return t, errDelegationRevoked
	}
	payee, err := r.checkParties(b, t)
	if err != nil {
		return t, err
	}
	if t.Rail != transfer.Internal {
		if r.Network.ClosedForMaintenance(t.Destination.BankCode, b.Now) {
			return t, errBankInMaintenance
		}
		if !t.AwaitsRetry() {
			countKnownRecipient(b, t, +1)
		}
		t = r.Network.WithAttemptWhenDue(t, b.Now)
		t.UpdatedAt = b.Now
		return t, nil
	}
	if t, err = postPayment(b, t, heldPaymentLegs(t, payee.ID)); err != nil {
		return t, err
	}
	countKnownRecipient(b, t, +1)
	return t.Awaiting(nil, "").Apply(b.Now, why, transfer.Post)
}

// FailWaiting fails a transfer that is scheduled or under review, and gives back whatever it holds.
func FailWaiting(b *book.Book, waiting transfer.Transfer, why transfer.Reason) (transfer.Transfer, error) {
	event := transfer.Reject
	if waiting.UnderReview() {
		event = transfer.Decline
	}
	t, err := waiting.Awaiting(nil, "").Apply(b.Now, why, event)
	if err != nil {
		return t, err
	}
	return EndHold(b, waiting, t)
}
