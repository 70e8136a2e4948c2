// Package review is the queue of transfers that the risk policy sent to an operator.
package review

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Verdict is the command that approves or rejects a review. An approved transfer
// is judged as if it had just been sent, so it can still fail. The verdict on a
// shadow review is only recorded.
type Verdict struct {
	payment.Rules
	Act    audit.Act
	About  Case // as read earlier; only what never changes is used
	Status risk.ReviewStatus

	Case  Case
	Order *payment.Order // for another bank, to be sent once this has committed
}

// Need implements book.Command.
func (v *Verdict) Need(needs *book.Needs) {
	payment.NeedWithReview(needs, v.About.Transfer)
	needs.Devices = append(needs.Devices, v.About.Review.Device)
}

// Decide implements book.Command.
func (v *Verdict) Decide(b *book.Book) (err error) {
	v.Order = nil
	// A worker that is late gives an operator no more time.
	if v.Case, err = expireIfDue(b, v.About.Transfer.ID); err != nil {
		return err
	}
	switch review := v.Case.Review; review.Status {
	case risk.Pending:
		return v.decide(b)
	case v.Status:
		b.Record(v.Act.Allowed(nil))
		return nil
	default:
		return problem.New(problem.Conflict, "already_decided", "The review is "+string(review.Status)+".")
	}
}

func (v *Verdict) decide(b *book.Book) (err error) {
	review, t := v.Case.Review.End(v.Status, b.Now), v.Case.Transfer
	review.DecidedBy = id.Operator(v.Act.Actor)
	var judged any
	if !review.Shadow() {
		switch device, _ := b.Devices.Get(review.Device); {
		case v.Status != risk.Approved:
			t, err = payment.Abandon(b, t, transfer.ReviewRejected)
		case device.Revoked || v.Policy.BlockList.HasDevice(device.ID):
			t, err = payment.Abandon(b, t, transfer.Reason(risk.ErrBlocked.Code))
		case !payment.ModeAdmits(b, t):
			return problem.ErrRecovering
		default:
			judged = v.HeadroomOf(b, t)
			t, err = v.Pay(b, t)
		}
		if err != nil {
			return err
		}
		v.Order = payment.Store(b, t)
	}
	b.Reviews.Put(review)
	b.Record(v.Act.Allowed(judged))
	v.Case = Case{review, t}
	return nil
}

// Expire is the command that fails a transfer whose review nobody came to in time.
type Expire struct {
	About transfer.Transfer // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (e Expire) Need(needs *book.Needs) { payment.NeedWithReview(needs, e.About) }

// Decide implements book.Command.
func (e Expire) Decide(b *book.Book) error {
	_, err := expireIfDue(b, e.About.ID)
	return err
}

func expireIfDue(b *book.Book, about id.Transfer) (c Case, err error) {
	c.Transfer, _ = b.Transfers.Get(about)
	c.Review, _ = b.Reviews.Get(id.Review(about))
	if c.Review.Status != risk.Pending || c.Review.Shadow() || b.Now.Before(*c.Review.ExpiresAt) {
		return c, nil
	}
	if c.Transfer, err = payment.Abandon(b, c.Transfer, transfer.ReviewExpired); err != nil {
		return c, err
	}
	c.Review = c.Review.End(risk.Expired, b.Now)
	b.Transfers.Put(c.Transfer)
	b.Reviews.Put(c.Review)
	b.Record(audit.BySystem("agenda").Does("review.expire", audit.On(c.Review.ID)).Allowed(nil))
	return c, nil
}
