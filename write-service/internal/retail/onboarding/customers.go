// Package onboarding holds the changes to customers, their limits, their devices
// and their accounts. Each is a command on the same path as transfers, so it
// takes effect between two transfers and never during one.
package onboarding

import (
	"cmp"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// AddCustomer is the command that creates a customer, unless one already has its id.
type AddCustomer struct {
	Act         audit.Act
	ID          id.Customer
	Name        string
	ExternalID  string // empty for none
	Limits      limit.Limits
	RiskProfile string
}

// Need implements book.Command.
func (c *AddCustomer) Need(needs *book.Needs) { needIdentity(needs, c.ID, c.ExternalID) }

// Decide implements book.Command. A repeat returns the customer as they were added, whatever has changed since.
func (c *AddCustomer) Decide(b *book.Book) (customer.Customer, error) {
	added := customer.Customer{
		ID: c.ID, Name: c.Name, ExternalID: c.ExternalID, JoinedAt: b.Now,
		Limits: c.Limits, Usage: limit.Usage{}.At(b.Now), RiskProfile: c.RiskProfile, Version: 1,
	}
	if existing, repeated := book.Customers.Find(b, c.ID); repeated {
		b.Record(c.Act.Allowed(map[string]id.Customer{"customer_id": c.ID}))
		added.JoinedAt = existing.JoinedAt
		return added, nil
	}
	if err := checkFree(b, c.ExternalID, c.ID); err != nil {
		return customer.Customer{}, err
	}
	book.Customers.Put(b, added)
	b.Record(c.Act.Allowed(struct {
		limit.Standing
		RiskProfile string `json:"risk_profile"`
	}{c.Limits.Standing(added.Usage, b.Now), c.RiskProfile}))
	return added, nil
}

// AmendCustomer is the command that changes a customer's name, their external id, or both. What is empty stays as it is.
type AmendCustomer struct {
	Act              audit.Act
	ID               id.Customer
	Name, ExternalID string
}

// Need implements book.Command.
func (c *AmendCustomer) Need(needs *book.Needs) { needIdentity(needs, c.ID, c.ExternalID) }

// Decide implements book.Command.
func (c *AmendCustomer) Decide(b *book.Book) (customer.Customer, error) {
	before, found := book.Customers.Find(b, c.ID)
	if !found {
		return customer.Customer{}, problem.Missing("customer")
	}
	if err := cmp.Or(before.CheckNotErased(), checkFree(b, c.ExternalID, c.ID)); err != nil {
		return customer.Customer{}, err
	}
	after := before
	after.Name, after.ExternalID = cmp.Or(c.Name, before.Name), cmp.Or(c.ExternalID, before.ExternalID)
	book.Customers.Put(b, after)
	// An audit record can never be erased, so it says what changed and not to what.
	b.Record(c.Act.Allowed(map[string]bool{"name_changed": after.Name != before.Name, "external_id_changed": after.ExternalID != before.ExternalID}))
	return after, nil
}

func needIdentity(needs *book.Needs, who id.Customer, externalID string) {
	book.Customers.Need(needs, who)
	book.CustomersByExternalID.Need(needs, externalID)
}

// checkFree accepts an external id that no other customer has.
func checkFree(b *book.Book, externalID string, claimant id.Customer) error {
	for _, holder := range book.CustomersByExternalID.All(b, externalID) {
		if holder.ID != claimant && holder.ExternalID == externalID { // an earlier command of the batch may have freed it
			return &customer.ExternalIDTakenError{Holder: holder.ID}
		}
	}
	return nil
}

// SetRiskProfile is the command that chooses the rules for a customer's transfers.
type SetRiskProfile struct {
	Act         audit.Act
	ID          id.Customer
	RiskProfile string
}

// Need implements book.Command.
func (c SetRiskProfile) Need(needs *book.Needs) { book.Customers.Need(needs, c.ID) }

// Decide implements book.Command.
func (c SetRiskProfile) Decide(b *book.Book) (customer.Customer, error) {
	owner, found := book.Customers.Find(b, c.ID)
	if !found {
		return customer.Customer{}, problem.Missing("customer")
	}
	owner.RiskProfile = c.RiskProfile
	book.Customers.Put(b, owner)
	b.Record(c.Act.Allowed(map[string]string{"risk_profile": c.RiskProfile}))
	return owner, nil
}
