package customer

import (
	"time"

	"github.com/wonjang/wonjang/shared/problem"
)

// Status is how far a customer's life with the bank has come.
type Status string

// The statuses.
const (
	Active  Status = "active"
	Closed  Status = "closed"  // every account is closed, and no device can sign in
	Erasing Status = "erasing" // two operators have agreed to erase them, and that is under way
	Erased  Status = "erased"
)

// Why a customer's status refuses a change.
var (
	ErrClosed    = problem.New(problem.Conflict, "customer_closed", "The customer has left the bank. Reopen them first.")
	ErrNotClosed = problem.New(problem.Conflict, "customer_not_closed", "Only a customer who has been closed can be erased.")
	ErrErased    = problem.New(problem.Conflict, "customer_erased", "The customer has been erased.")
)

// Status returns where c stands. Their name is the last thing that an erasure removes.
func (c Customer) Status() Status {
	switch {
	case c.ClosedAt == nil:
		return Active
	case c.ErasedAt == nil:
		return Closed
	case c.Name != "":
		return Erasing
	}
	return Erased
}

// CheckActive accepts a customer who may be given an account, a device or a delegation.
func (c Customer) CheckActive() error {
	if c.Status() == Closed {
		return ErrClosed
	}
	return c.CheckNotErased()
}

// CheckNotErased accepts a customer about whom the bank may still store something.
func (c Customer) CheckNotErased() error {
	if c.ErasedAt != nil {
		return ErrErased
	}
	return nil
}

// CheckErasable accepts a customer who is closed and no more.
func (c Customer) CheckErasable() error {
	if c.Status() == Active {
		return ErrNotClosed
	}
	return c.CheckNotErased()
}

// Close returns c as someone who has left the bank.
func (c Customer) Close(at time.Time) Customer {
	if c.ClosedAt == nil {
		c.ClosedAt = &at
		c.Version++
	}
	return c
}

// Reopen returns c as active again.
func (c Customer) Reopen() (Customer, error) {
	if err := c.CheckNotErased(); err != nil {
		return Customer{}, err
	}
	if c.ClosedAt != nil {
		c.ClosedAt = nil
		c.Version++
	}
	return c, nil
}

// Erase returns c with their erasure begun, which cannot be undone.
func (c Customer) Erase(at time.Time) (Customer, error) {
	if err := c.CheckErasable(); err != nil {
		return Customer{}, err
	}
	c.ErasedAt = &at
	c.Version++
	return c, nil
}
