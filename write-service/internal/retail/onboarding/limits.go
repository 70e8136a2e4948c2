package onboarding

import (
	"cmp"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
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
}

// Weight implements book.Weighted.
func (*SetLimits) Weight() int { return book.StageWeight }

// Need implements book.Command.
func (c *SetLimits) Need(needs *book.Needs) { book.Customers.Need(needs, c.ID) }

// Decide implements book.Command.
func (c *SetLimits) Decide(b *book.Book) (limit.Standing, error) {
	owner, found := book.Customers.Find(b, c.ID)
	if !found {
		return limit.Standing{}, problem.Missing("customer")
	}
	if c.Tier != nil {
		owner = owner.WithAllowance(owner.Allowance().OnTier(*c.Tier))
	}
	return saveLimits(b, c.Act, owner, c.In, owner.Allowance().With(c.In.code(), c.Limits)), nil
}

// LowerLimits is the command by which a customer changes their own.
type LowerLimits struct {
	session.Caller
	Limits limit.Change
	In     Currency
}

// Weight implements book.Weighted.
func (*LowerLimits) Weight() int { return book.StageWeight }

// Decide implements book.Command.
func (c *LowerLimits) Decide(b *book.Book) (limit.Standing, error) {
	owner, err := c.Admit(b)
	if err != nil {
		return limit.Standing{}, err
	}
	act := c.Origin().Does("limits.lower", audit.On(owner.ID))
	if limits, _ := owner.Allowance().In(c.In.code(), c.In.Tiers); !limits.With(c.Limits).Within(limits) {
		b.Record(act.Declined(errRaise.Code, struct {
			limit.Change
			Currency money.Currency `json:"currency,omitzero"`
		}{c.Limits, c.In.Code}))
		return limit.Standing{}, errRaise
	}
	return saveLimits(b, act, owner, c.In, owner.Allowance().Lowered(c.In.code(), c.Limits)), nil
}

func saveLimits(b *book.Book, act audit.Act, owner customer.Customer, in Currency, changed limit.Allowance) limit.Standing {
	standing := changed.Standing(in.code(), in.Tiers, b.Now)
	book.Customers.Put(b, owner.WithAllowance(changed))
	b.Record(act.Allowed(struct {
		limit.Standing
		Currency money.Currency `json:"currency,omitzero"`
	}{standing, in.Code}))
	return standing
}
