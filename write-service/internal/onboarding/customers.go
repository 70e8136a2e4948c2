// Package onboarding holds the changes to customers, their limits, their devices
// and their accounts. Each is a command on the same path as transfers, so it
// takes effect between two transfers and never during one.
package onboarding

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/limit"
)

// AddCustomer is the command that creates a customer, unless one already has its id.
type AddCustomer struct {
	Act         audit.Act
	ID          id.Customer
	Name        string
	Limits      limit.Limits
	RiskProfile string

	Customer customer.Customer
}

// Need implements book.Command.
func (c *AddCustomer) Need(needs *book.Needs) { needs.Customers = append(needs.Customers, c.ID) }

// Decide implements book.Command.
func (c *AddCustomer) Decide(b *book.Book) error {
	if existing, repeated := b.Customers.Get(c.ID); repeated {
		c.Customer = existing
		b.Record(c.Act.Allowed(map[string]id.Customer{"customer_id": c.ID}))
		return nil
	}
	c.Customer = customer.Customer{
		ID: c.ID, Name: c.Name, Limits: c.Limits, Usage: limit.Usage{}.At(b.Now), RiskProfile: c.RiskProfile, Version: 1,
	}
	b.Customers.Put(c.Customer)
	b.Record(c.Act.Allowed(struct {
		limit.Standing
		RiskProfile string `json:"risk_profile"`
	}{c.Limits.Standing(c.Customer.Usage, b.Now), c.RiskProfile}))
	return nil
}

// SetRiskProfile is the command that chooses the rules for a customer's transfers.
type SetRiskProfile struct {
	Act         audit.Act
	ID          id.Customer
	RiskProfile string
}

// Need implements book.Command.
func (c SetRiskProfile) Need(needs *book.Needs) { needs.Customers = append(needs.Customers, c.ID) }

// Decide implements book.Command.
func (c SetRiskProfile) Decide(b *book.Book) error {
	owner, found := b.Customers.Get(c.ID)
	if !found {
		return problem.Missing("customer")
	}
	owner.RiskProfile = c.RiskProfile
	b.Customers.Put(owner)
	b.Record(c.Act.Allowed(map[string]string{"risk_profile": c.RiskProfile}))
	return nil
}
