package payment

import (
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// schedule returns a held transfer waiting for its time.
func schedule(t transfer.Transfer, destination ledger.Account) transfer.Transfer {
	t.DestinationAccount = destination.ID
	if t.Hold == transfer.Escrow {
		t.Recipient = destination.Owner
	}
	return t.Awaiting(new(t.ExecuteAt), "")
}

// ErrShut puts off a transfer whose bank is in a maintenance window.
var ErrShut = problem.New(problem.Declined, string(transfer.RailUnavailable), "That bank is closed for maintenance.")

// Execute sends a scheduled transfer's money on its way, or changes nothing and
// says why it cannot go. Its funds and its limits were judged when they were held.
func (r Rules) Execute(b *book.Book, t transfer.Transfer, why transfer.Reason) (transfer.Transfer, error) {
	// Revoking a delegate is no way for an owner to cancel an escrow.
	if t.Hold == transfer.Delayed && !DelegationStands(b, t) {
		return t, errDelegationRevoked
	}
	source, destination, err := r.ends(b, t)
	if err != nil {
		return t, err
	}
	if t.Rail != transfer.Internal {
		if r.Network.Shut(t.Destination.BankCode, b.Now) {
			return t, ErrShut
		}
		if !t.AwaitsRetry() {
			acquaint(b, t, +1)
		}
		t = r.Network.SetOut(t, b.Now)
		t.UpdatedAt = b.Now
		return t, nil
	}
	if source, err = source.Release(t.Amount, b.Now); err != nil {
		return t, err
	}
	posting, err := enter(b, t, ledger.Transaction{Kind: ledger.Payment}, source, destination)
	if err != nil {
		return t, err
	}
	acquaint(b, t, +1)
	t.Transaction, t.SourceVersion = posting.Transaction.ID, posting.From.Version
	return t.Awaiting(nil, "").Apply(b.Now, why, transfer.Post)
}

// Abandon fails a transfer that is scheduled or under review, and gives back whatever it holds.
func Abandon(b *book.Book, waiting transfer.Transfer, why transfer.Reason) (transfer.Transfer, error) {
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
