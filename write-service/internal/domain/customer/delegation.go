package customer

import (
	"fmt"
	"maps"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// These bound what a transfer and a home screen have to read.
const (
	MaxDelegates = 20 // of one account
	maxDelegated = 50 // accounts of one delegate
)

// ErrTooManyDelegations refuses a delegation past either limit.
var ErrTooManyDelegations = problem.New(problem.Conflict, "too_many_delegations",
	fmt.Sprintf("An account has at most %d delegates, and a delegate at most %d accounts.", MaxDelegates, maxDelegated))

// Access is what a delegate may do.
type Access string

// The kinds of access.
const (
	View Access = "view" // the balance and the history
	Send Access = "send" // as well
)

// Terms are what an owner allows.
type Terms struct {
	Delegate id.Customer  `json:"customer_id"`
	Access   Access       `json:"access"`
	DailyCap money.Amount `json:"daily_cap,omitzero"`
}

// Delegation lets a customer use someone else's account.
type Delegation struct {
	ID      id.Delegation
	Account id.Account
	Terms
	Device    id.Device // that gave it these terms
	Usage     limit.Usage
	CreatedAt time.Time
	RevokedAt *time.Time
}

// WithAccess returns c as a delegate of an account.
func (c Customer) WithAccess(account id.Account, access Access) (Customer, error) {
	if _, has := c.Delegated[account]; !has && len(c.Delegated) >= maxDelegated {
		return Customer{}, ErrTooManyDelegations
	}
	delegated := map[id.Account]Access{}
	maps.Copy(delegated, c.Delegated)
	delegated[account] = access
	c.Delegated = delegated
	c.Version++
	return c, nil
}

// WithoutAccess returns c no longer a delegate of an account.
func (c Customer) WithoutAccess(account id.Account) Customer {
	c.Delegated = maps.Clone(c.Delegated)
	delete(c.Delegated, account)
	c.Version++
	return c
}
