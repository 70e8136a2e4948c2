package payment

import (
	"errors"
	"time"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// A transfer whose money is held until a time falls due, is released early, or is cancelled. Each
// of those commands judges it as it stands under its lock, so of any two that race, one wins.

// postponement is how long a transfer that is due and cannot go waits before it is tried again.
const postponement = 30 * time.Second

var (
	errNotReleasable = problem.New(problem.Conflict, "not_releasable", "Only an escrow whose money is held can be released.")
	errNotSender     = problem.New(problem.Forbidden, "forbidden", "Only the sender can release an escrow.")
)

// ExecuteDue is the command that executes a held transfer whose time has come.
type ExecuteDue struct {
	Rules
	About transfer.Transfer // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c *ExecuteDue) Need(needs *book.Needs) { Need(needs, c.About) }

// Decide implements book.Command.
func (c *ExecuteDue) Decide(b *book.Book) (Result, error) {
	t, found := book.Transfers.Find(b, c.About.ID)
	switch {
	case !found || !t.Scheduled():
		return Result{Transfer: t}, nil
	case b.Now.Before(t.ExecuteAt) && !t.AwaitsRetry():
		return Result{Transfer: t}, nil
	case t.Attention.Disputed(): // an earlier attempt may have paid after all, so it waits for an operator
		return Save(b, t.Awaiting(nil, t.Attention)), nil
	case !ModeAllows(b, t):
		return postpone(b, t), nil
	}
	agenda := audit.BySystem("agenda")
	executed, err := c.execute(b, t, transfer.FellDue)
	switch reason := problem.CodeOf(err); {
	case errors.Is(err, errBankInMaintenance):
		// Maintenance is announced in advance, so failing would let a sender time an escrow to come back.
		return postpone(b, t), nil
	case t.Hold == transfer.Escrow && reason == string(transfer.RailUnavailable):
		// Its bank has no route, which only a person can mend.
		if t.Attention != transfer.Unreachable {
			t.Attention = transfer.Unreachable
			b.Record(agenda.Does("rail.alert", audit.On(t.ID)).Allowed(map[string]transfer.Attention{"attention": t.Attention}))
		}
		return postpone(b, t), nil
	case reason != "":
		t, err = FailWaiting(b, t, transfer.Reason(reason))
	default:
		t = executed
	}
	if err != nil {
		return Result{}, err
	}
	b.Record(AuditRecord(agenda.Does("transfer.execute", audit.On(t.ID)), t, nil))
	return Save(b, t), nil
}

func postpone(b *book.Book, t transfer.Transfer) Result {
	return Save(b, t.Awaiting(new(b.Now.Add(postponement)), t.Attention))
}

// Release is the command by which a sender executes an escrow early.
type Release struct {
	Rules
	Caller session.Caller
	About  transfer.Transfer // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c *Release) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	Need(needs, c.About)
}

// Decide implements book.Command.
func (c *Release) Decide(b *book.Book) (Result, error) {
	if _, err := c.Caller.Admit(b); err != nil {
		return Result{}, err
	}
	t := book.Transfers.Get(b, c.About.ID)
	act := c.Caller.Origin().Does("transfer.release", audit.On(t.ID))
	switch {
	case !actsForPayer(b, c.Caller, t):
		return Result{}, recordRefusal(b, act, c.Caller, errNotSender)
	case t.Hold != transfer.Escrow || t.UnderReview() || t.Status() == transfer.Failed:
		return Result{}, recordRefusal(b, act, c.Caller, errNotReleasable)
	case !t.Scheduled() || t.AwaitsRetry():
		return Result{Transfer: t}, nil // it has gone already, or will as soon as it can
	case !ModeAllows(b, t):
		return Result{}, problem.ErrRecovering
	}
	t, err := c.execute(b, t, transfer.Released)
	if declined, ok := errors.AsType[*problem.Error](err); ok {
		// The escrow stays held, or releasing it at a bad moment would be a way to cancel it.
		return Result{}, recordRefusal(b, act, c.Caller,
			problem.New(problem.Conflict, errNotReleasable.Code, "The escrow cannot go now, and is still held: "+declined.Code+"."))
	}
	if err != nil {
		return Result{}, err
	}
	b.Record(act.Allowed(c.Caller.Details()))
	return Save(b, t), nil
}

// actsForPayer reports whether a caller owns the source account, or is the delegate who sent t and still could.
func actsForPayer(b *book.Book, caller session.Caller, t transfer.Transfer) bool {
	return caller.Customer == t.Payer() || caller.Customer == t.Caller() && delegationStands(b, t)
}

func recordRefusal(b *book.Book, act audit.Act, caller session.Caller, why error) error {
	b.Record(act.Declined(problem.CodeOf(why), caller.Details()))
	return why
}
