package payment

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

var (
	errNotCancellable   = problem.New(problem.Conflict, "not_cancellable", "Only a transfer that is held or under review can be cancelled, and only before it goes.")
	errInDoubt          = problem.New(problem.Conflict, "not_cancellable", "The other bank may have been paid. Two operators have to give this transfer its result.")
	errNotYoursToCancel = problem.New(problem.Forbidden, "forbidden", "A delayed transfer is cancelled by its sender, and an escrow by its recipient or the bank.")
)

// OperatorCancel is the command by which an operator cancels a held transfer of either kind.
type OperatorCancel struct {
	Act   audit.Act
	About transfer.Transfer // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c *OperatorCancel) Need(needs *book.Needs) { NeedWithReview(needs, c.About) }

// Decide implements book.Command.
func (c *OperatorCancel) Decide(b *book.Book) (transfer.Transfer, error) {
	t, err := cancel(b, book.Transfers.Get(b, c.About.ID))
	if err == nil {
		b.Record(c.Act.Allowed(nil))
	}
	return t, err
}

// Cancel is the command by which a sender cancels a delayed transfer or one that waits for a review, or a recipient an escrow.
type Cancel struct {
	Caller session.Caller
	About  transfer.Transfer // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c *Cancel) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	NeedWithReview(needs, c.About)
}

// Decide implements book.Command.
func (c *Cancel) Decide(b *book.Book) (transfer.Transfer, error) {
	if _, err := c.Caller.Admit(b); err != nil {
		return transfer.Transfer{}, err
	}
	t := book.Transfers.Get(b, c.About.ID)
	act := c.Caller.Origin().Does("transfer.cancel", audit.On(t.ID))
	mayCancel := actsForPayer(b, c.Caller, t)
	if t.Hold == transfer.Escrow && t.WasHeld() { // until then nothing was promised to its recipient
		mayCancel = c.Caller.Customer == t.Recipient
	}
	if !mayCancel {
		return t, recordRefusal(b, act, c.Caller, errNotYoursToCancel)
	}
	t, err := cancel(b, t)
	if err != nil {
		return t, recordRefusal(b, act, c.Caller, err)
	}
	b.Record(act.Allowed(c.Caller.Details()))
	return t, nil
}

func cancel(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	switch {
	case t.Reason() == transfer.Cancelled:
		return t, nil
	case t.InDoubt():
		return t, errInDoubt
	case t.UnderReview():
	case t.Scheduled() && !ModeAllows(b, t):
		// Its time may have passed while the bank was closed, when nobody could cancel it.
	case !t.Cancellable(b.Now):
		return t, errNotCancellable
	}
	return failAndEndReview(b, t, transfer.Cancelled)
}

// failAndEndReview fails a transfer that is waiting, and ends its review if it has one.
func failAndEndReview(b *book.Book, t transfer.Transfer, why transfer.Reason) (transfer.Transfer, error) {
	if t.UnderReview() {
		book.Reviews.Put(b, book.Reviews.Get(b, id.Review(t.ID)).End(risk.Cancelled, b.Now))
	}
	t, err := FailWaiting(b, t, why)
	if err == nil {
		book.Transfers.Put(b, t)
	}
	return t, err
}
