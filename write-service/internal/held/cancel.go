package held

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	errNotCancellable   = problem.New(problem.Conflict, "not_cancellable", "Only a held transfer can be cancelled, and only before it goes.")
	errInDoubt          = problem.New(problem.Conflict, "not_cancellable", "The other bank may have been paid. Two operators have to give this transfer its result.")
	errNotYoursToCancel = problem.New(problem.Forbidden, "forbidden", "A delayed transfer is cancelled by its sender, and an escrow by its recipient or the bank.")
)

// OperatorCancel is the command by which an operator cancels a held transfer of either kind.
type OperatorCancel struct {
	Act   audit.Act
	About transfer.Transfer // as read earlier; only what never changes is used

	Transfer transfer.Transfer
}

// Need implements book.Command.
func (c *OperatorCancel) Need(needs *book.Needs) { payment.NeedWithReview(needs, c.About) }

// Decide implements book.Command.
func (c *OperatorCancel) Decide(b *book.Book) (err error) {
	t, _ := b.Transfers.Get(c.About.ID)
	if c.Transfer, err = cancel(b, t); err == nil {
		b.Record(c.Act.Allowed(nil))
	}
	return err
}

// Cancel is the command by which a sender cancels a delayed transfer, or a recipient an escrow.
type Cancel struct {
	Caller session.Caller
	About  transfer.Transfer // as read earlier; only what never changes is used

	Transfer transfer.Transfer
}

// Need implements book.Command.
func (c *Cancel) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	payment.NeedWithReview(needs, c.About)
}

// Decide implements book.Command.
func (c *Cancel) Decide(b *book.Book) (err error) {
	if _, err := c.Caller.Admit(b); err != nil {
		return err
	}
	t, _ := b.Transfers.Get(c.About.ID)
	act := c.Caller.Origin().Does("transfer.cancel", audit.On(t.ID))
	if t.Hold == transfer.Escrow && c.Caller.Customer != t.Recipient || t.Hold == transfer.Delayed && !speaksForPayer(b, c.Caller, t) {
		return refuse(b, act, c.Caller, errNotYoursToCancel)
	}
	if c.Transfer, err = cancel(b, t); err != nil {
		return refuse(b, act, c.Caller, err)
	}
	b.Record(act.Allowed(c.Caller.Details()))
	return nil
}

func cancel(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	switch {
	case t.Reason() == transfer.Cancelled:
		return t, nil
	case t.InDoubt():
		return t, errInDoubt
	case t.Scheduled() && !payment.ModeAdmits(b, t):
		// Its time may have passed while the bank was closed, and nobody could ask.
	case !t.Cancellable(b.Now):
		return t, errNotCancellable
	}
	return abandon(b, t, transfer.Cancelled)
}

// abandon fails a transfer that is waiting, and ends its review if it has one.
func abandon(b *book.Book, t transfer.Transfer, why transfer.Reason) (transfer.Transfer, error) {
	if t.UnderReview() {
		review, _ := b.Reviews.Get(id.Review(t.ID))
		b.Reviews.Put(review.End(risk.Cancelled, b.Now))
	}
	t, err := payment.Abandon(b, t, why)
	b.Transfers.Put(t)
	return t, err
}
