// Package customer holds customers, the devices that they sign in with, and their delegates.
package customer

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/fee"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
)

// MaxAccounts bounds the list that every home screen reads.
const MaxAccounts = 100

const longestName = 100

// CheckName accepts what a customer may be called.
func CheckName(name string) error { return typed.CheckLine(name, longestName) }

// ErrTooManyAccounts refuses an account past the limit. Closed accounts count.
var ErrTooManyAccounts = problem.New(problem.Conflict, "too_many_accounts", fmt.Sprintf("A customer has at most %d accounts.", MaxAccounts))

// Customer is someone who owns accounts.
type Customer struct {
	ID   id.Customer
	Name string
	// ExternalID is what the bank's other systems know the customer by. It is unique, or empty.
	ExternalID string
	JoinedAt   time.Time

	Limits   limit.Limits // in won
	Usage    limit.Usage  // of won
	Foreign  limit.Currencies
	Free     fee.FreeTransfers
	Accounts []id.Account // oldest first
	// Delegated is other people's accounts that the customer may use.
	Delegated map[id.Account]Access
	Version   int64 // rises when Accounts, Delegated or the status changes

	RiskProfile string
	Velocity    risk.Counters

	ClosedAt *time.Time
	ErasedAt *time.Time // when their erasure was approved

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

// MaySee reports whether an account is c's own, or is shared with them.
func (c Customer) MaySee(account id.Account) bool {
	return c.Owns(account) || c.Delegated[account] != ""
}

// SharedAccounts returns the other people's accounts that c may use, oldest first.
func (c Customer) SharedAccounts() []id.Account {
	return slices.SortedFunc(maps.Keys(c.Delegated), func(a, b id.Account) int { return slices.Compare(a[:], b[:]) })
}

// WithAccount returns c with one more account.
func (c Customer) WithAccount(account id.Account) (Customer, error) {
	if err := c.CheckActive(); err != nil {
		return Customer{}, err
	}
	if len(c.Accounts) >= MaxAccounts {
		return Customer{}, ErrTooManyAccounts
	}
	c.Accounts = append(slices.Clip(c.Accounts), account)
	c.Version++
	return c, nil
}
