package onboarding

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

var errRaise = problem.New(problem.Forbidden, "forbidden", "You can lower your limits. Only the bank can raise them.")

// SetLimits is the command by which an operator changes a customer's limits.
type SetLimits struct {
	Act    audit.Act
	ID     id.Customer
	Tier   *limit.Limits // to start from, in place of those that they have
	Limits limit.Change

	Standing limit.Standing
}

// Need implements book.Command.
func (c *SetLimits) Need(needs *book.Needs) { needs.Customers = append(needs.Customers, c.ID) }

// Decide implements book.Command.
func (c *SetLimits) Decide(b *book.Book) error {
	owner, found := b.Customers.Get(c.ID)
	if !found {
		return problem.Missing("customer")
	}
	if c.Tier != nil {
		owner.Limits = *c.Tier
	}
	c.Standing = change(b, c.Act, owner, c.Limits)
	return nil
}

// LowerLimits is the command by which a customer changes their own.
type LowerLimits struct {
	session.Caller
	Limits limit.Change

	Standing limit.Standing
}

// Decide implements book.Command.
func (c *LowerLimits) Decide(b *book.Book) error {
	owner, err := c.Admit(b)
	if err != nil {
		return err
	}
	act := c.Origin().Does("limits.lower", audit.On(owner.ID))
	if !owner.Limits.With(c.Limits).Within(owner.Limits) {
		b.Record(act.Declined(errRaise.Code, c.Limits))
		return errRaise
	}
	c.Standing = change(b, act, owner, c.Limits)
	return nil
}

func change(b *book.Book, act audit.Act, owner customer.Customer, limits limit.Change) limit.Standing {
	owner.Limits = owner.Limits.With(limits)
	standing := owner.Limits.Standing(owner.Usage, b.Now)
	b.Customers.Put(owner)
	b.Record(act.Allowed(standing))
	return standing
}
