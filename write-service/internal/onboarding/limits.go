package onboarding

import (
	"cmp"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

var errRaise = problem.New(problem.Forbidden, "forbidden", "You can lower your limits. Only the bank can raise them.")

// Currency is the one whose limits are changed. Its zero value is won, which needs no tiers.
type Currency struct {
	Code  money.Currency
	Tiers limit.Tiers
}

func (c Currency) code() money.Currency { return cmp.Or(c.Code, money.KRW) }

// SetLimits is the command by which an operator changes a customer's limits.
type SetLimits struct {
	Act    audit.Act
	ID     id.Customer
	Tier   *limit.Limits // to start from, in place of those that they have
	Limits limit.Change
	In     Currency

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
		owner = owner.WithAllowance(owner.Allowance().OnTier(*c.Tier))
	}
	c.Standing = store(b, c.Act, owner, c.In, owner.Allowance().With(c.In.code(), c.Limits))
	return nil
}

// LowerLimits is the command by which a customer changes their own.
type LowerLimits struct {
	session.Caller
	Limits limit.Change
	In     Currency

	Standing limit.Standing
}

// Decide implements book.Command.
func (c *LowerLimits) Decide(b *book.Book) error {
	owner, err := c.Admit(b)
	if err != nil {
		return err
	}
	act := c.Origin().Does("limits.lower", audit.On(owner.ID))
	if limits, _ := owner.Allowance().In(c.In.code(), c.In.Tiers); !limits.With(c.Limits).Within(limits) {
		b.Record(act.Declined(errRaise.Code, struct {
			limit.Change
			Currency money.Currency `json:"currency,omitzero"`
		}{c.Limits, c.In.Code}))
		return errRaise
	}
	c.Standing = store(b, act, owner, c.In, owner.Allowance().Lowered(c.In.code(), c.Limits))
	return nil
}

func store(b *book.Book, act audit.Act, owner customer.Customer, in Currency, changed limit.Allowance) limit.Standing {
	standing := changed.Standing(in.code(), in.Tiers, b.Now)
	b.Customers.Put(owner.WithAllowance(changed))
	b.Record(act.Allowed(struct {
		limit.Standing
		Currency money.Currency `json:"currency,omitzero"`
	}{standing, in.Code}))
	return standing
}
