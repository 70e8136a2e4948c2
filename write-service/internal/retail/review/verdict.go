// Package review is the queue of transfers that the risk policy sent to an operator.
package review

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// Verdict is the command that approves or rejects a review. An approved transfer
// is judged as if it had just been sent, so it can still fail. The verdict on a
// shadow review is only recorded.
type Verdict struct {
	payment.Rules
	Act    audit.Act
	About  Case // as read earlier; only what never changes is used
	Status risk.ReviewStatus
}

// Outcome is a case after a verdict.
type Outcome struct {
	Case
	Order *payment.Order // for another bank, to be sent once the verdict has committed
}

// Need implements book.Command.
func (v *Verdict) Need(needs *book.Needs) {
	payment.NeedWithReview(needs, v.About.Transfer)
	book.Devices.Need(needs, v.About.Review.Device)
}

// Decide implements book.Command.
func (v *Verdict) Decide(b *book.Book) (Outcome, error) {
	// If the worker that expires reviews is late, that gives an operator no more time.
	c, err := expireIfDue(b, v.About.Transfer.ID)
	if err != nil {
		return Outcome{}, err
	}
	switch c.Review.Status {
	case risk.Pending:
		return v.decidePending(b, c)
	case v.Status:
		b.Record(v.Act.Allowed(nil))
		return Outcome{Case: c}, nil
	default:
		return Outcome{}, problem.New(problem.Conflict, "already_decided", "The review is "+string(c.Review.Status)+".")
	}
}

func (v *Verdict) decidePending(b *book.Book, c Case) (_ Outcome, err error) {
	review, t := c.Review.End(v.Status, b.Now), c.Transfer
	review.DecidedBy = id.Operator(v.Act.Actor)
	var evidence any
	var order *payment.Order
	if !review.Shadow() {
		switch {
		case v.Status != risk.Approved:
			t, err = payment.FailWaiting(b, t, transfer.ReviewRejected)
		case v.Blocks(b, review.Device):
			t, err = payment.FailWaiting(b, t, transfer.Reason(risk.ErrBlocked.Code))
		case !payment.ModeAllows(b, t):
			return Outcome{}, problem.ErrRecovering
		default:
			evidence = v.LimitsBefore(b, t)
			t, err = v.Pay(b, t)
		}
		if err != nil {
			return Outcome{}, err
		}
		order = payment.Save(b, t).Order
	}
	book.Reviews.Put(b, review)
	b.Record(v.Act.Allowed(evidence))
	return Outcome{Case{review, t}, order}, nil
}

// Expire is the command that fails a transfer whose review nobody came to in time.
type Expire struct {
	About transfer.Transfer // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (e Expire) Need(needs *book.Needs) { payment.NeedWithReview(needs, e.About) }

// Decide implements book.Command.
func (e Expire) Decide(b *book.Book) (Case, error) { return expireIfDue(b, e.About.ID) }

func expireIfDue(b *book.Book, about id.Transfer) (c Case, err error) {
	c.Transfer = book.Transfers.Get(b, about)
	c.Review = book.Reviews.Get(b, id.Review(about))
	if c.Review.Status != risk.Pending || c.Review.Shadow() || !b.Terms.ReviewHasExpired(c.Review.CreatedAt, *c.Review.ExpiresAt, b.Now) {
		return c, nil
	}
	if c.Transfer, err = payment.FailWaiting(b, c.Transfer, transfer.ReviewExpired); err != nil {
		return c, err
	}
	c.Review = c.Review.End(risk.Expired, b.Now)
	book.Transfers.Put(b, c.Transfer)
	book.Reviews.Put(b, c.Review)
	b.Record(audit.BySystem("agenda").Does("review.expire", audit.On(c.Review.ID)).Allowed(nil))
	return c, nil
}
