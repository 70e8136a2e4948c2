// Package customer holds customers, the devices that they sign in with, and their delegates.
package customer

import (
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/risk"
)

// maxAccounts bounds the list that every home screen reads.
const maxAccounts = 100

// ErrTooManyAccounts refuses an account past the limit. Closed accounts count.
var ErrTooManyAccounts = problem.New(problem.Conflict, "too_many_accounts", fmt.Sprintf("A customer has at most %d accounts.", maxAccounts))

// Customer is someone who owns accounts.
type Customer struct {
	ID       id.Customer
	Name     string
	Limits   limit.Limits // in won
	Usage    limit.Usage  // of won
	Foreign  limit.Currencies
	Accounts []id.Account // oldest first
	// Delegated is other people's accounts that the customer may use.
	Delegated map[id.Account]Access
	Version   int64 // rises when Accounts or Delegated changes

	RiskProfile string
	Velocity    risk.Counters

	ChecksRestoredAt *time.Time // when the allowance of recipient checks is whole again
}

// Allowance returns c's limits and usage in every currency.
func (c Customer) Allowance() limit.Allowance {
	return limit.Allowance{Won: c.Limits, Used: c.Usage, Foreign: c.Foreign}
}

// WithAllowance returns c with other limits or usage.
func (c Customer) WithAllowance(a limit.Allowance) Customer {
	c.Limits, c.Usage, c.Foreign = a.Won, a.Used, a.Foreign
	return c
}

// Owns reports whether an account is c's own.
func (c Customer) Owns(account id.Account) bool { return slices.Contains(c.Accounts, account) }

// WithAccount returns c with one more account.
func (c Customer) WithAccount(account id.Account) (Customer, error) {
	if len(c.Accounts) >= maxAccounts {
		return Customer{}, ErrTooManyAccounts
	}
	c.Accounts = append(slices.Clip(c.Accounts), account)
	c.Version++
	return c, nil
}
