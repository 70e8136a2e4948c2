// Package held ends the wait of a transfer whose money is held until a time: it
// falls due, is released early, or is cancelled. Each judges the transfer as it
// stands under its lock, by the database's time, so of any two that race one wins.
package held

import (
	"errors"
	"time"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// shutPause is how often a transfer that is due looks whether its bank has opened.
const shutPause = 30 * time.Second

var (
	errNotReleasable = problem.New(problem.Conflict, "not_releasable", "Only an escrow whose money is held can be released.")
	errNotSender     = problem.New(problem.Forbidden, "forbidden", "Only the sender can release an escrow.")
)

// FallDue is the command that executes a transfer whose time has come.
type FallDue struct {
	payment.Rules
	About transfer.Transfer // as read earlier; only what never changes is used

	Order *payment.Order // for another bank, to be sent once this has committed
}

// Need implements book.Command.
func (c *FallDue) Need(needs *book.Needs) { payment.Need(needs, c.About) }

// Decide implements book.Command.
func (c *FallDue) Decide(b *book.Book) error {
	c.Order = nil
	t, found := b.Transfers.Get(c.About.ID)
	switch {
	case !found || !t.Scheduled() || b.Now.Before(t.ExecuteAt) && !t.AwaitsRetry():
		return nil
	case t.Attention.Disputed(): // an earlier attempt may have paid after all
		b.Transfers.Put(t.Awaiting(nil, t.Attention))
		return nil
	case !payment.ModeAdmits(b, t):
		return putOff(b, t)
	}
	executed, err := c.Execute(b, t, transfer.FellDue)
	switch reason := problem.CodeOf(err); {
	case errors.Is(err, payment.ErrShut):
		// Windows are known in advance, so failing would let a sender time an escrow to come back.
		return putOff(b, t)
	case t.Hold == transfer.Escrow && reason == string(transfer.RailUnavailable):
		// Its bank has no route, which only a person can mend.
		if t.Attention != transfer.Unreachable {
			t.Attention = transfer.Unreachable
			b.Record(audit.BySystem("agenda").Does("rail.alert", audit.On(t.ID)).Allowed(map[string]transfer.Attention{"attention": t.Attention}))
		}
		return putOff(b, t)
	case reason != "":
		t, err = payment.Abandon(b, t, transfer.Reason(reason))
	default:
		t = executed
	}
	if err != nil {
		return err
	}
	c.Order = payment.Store(b, t)
	b.Record(payment.Result(audit.BySystem("agenda").Does("transfer.execute", audit.On(t.ID)), t, nil))
	return nil
}

func putOff(b *book.Book, t transfer.Transfer) error {
	b.Transfers.Put(t.Awaiting(new(b.Now.Add(shutPause)), t.Attention))
	return nil
}

// Release is the command by which a sender executes an escrow early.
type Release struct {
	payment.Rules
	Caller session.Caller
	About  transfer.Transfer // as read earlier; only what never changes is used

	Transfer transfer.Transfer
	Order    *payment.Order
}

// Need implements book.Command.
func (c *Release) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	payment.Need(needs, c.About)
}

// Decide implements book.Command.
func (c *Release) Decide(b *book.Book) (err error) {
	c.Order = nil
	if _, err := c.Caller.Admit(b); err != nil {
		return err
	}
	c.Transfer, _ = b.Transfers.Get(c.About.ID)
	act := c.Caller.Origin().Does("transfer.release", audit.On(c.About.ID))
	switch t := c.Transfer; {
	case !speaksForPayer(b, c.Caller, t):
		return refuse(b, act, c.Caller, errNotSender)
	case t.Hold != transfer.Escrow || t.UnderReview() || t.Status() == transfer.Failed:
		return refuse(b, act, c.Caller, errNotReleasable)
	case !t.Scheduled() || t.AwaitsRetry():
		return nil // it has gone already, or will as soon as it can
	case !payment.ModeAdmits(b, t):
		return problem.ErrRecovering
	}
	c.Transfer, err = c.Execute(b, c.Transfer, transfer.Released)
	if declined, ok := errors.AsType[*problem.Error](err); ok {
		// The escrow stands, or releasing at a bad moment would be a way to cancel it.
		return refuse(b, act, c.Caller, problem.New(problem.Conflict, errNotReleasable.Code, "The escrow cannot go now, and is still held: "+declined.Code+"."))
	}
	if err != nil {
		return err
	}
	c.Order = payment.Store(b, c.Transfer)
	b.Record(act.Allowed(c.Caller.Details()))
	return nil
}

// speaksForPayer reports whether a caller is the source's owner, or the delegate who sent t and still could.
func speaksForPayer(b *book.Book, caller session.Caller, t transfer.Transfer) bool {
	return caller.Customer == t.Payer() || caller.Customer == t.Caller() && payment.DelegationStands(b, t)
}

func refuse(b *book.Book, act audit.Act, caller session.Caller, why error) error {
	b.Record(act.Declined(problem.CodeOf(why), caller.Details()))
	return why
}
