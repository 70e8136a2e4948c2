// Package approval holds the maker-checker rule: money that an operator asks to
// move waits for a second operator.
package approval

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
)

// Why a decision is refused.
var (
	ErrOwnRequest = problem.New(problem.Forbidden, "maker_checker_violation", "A request is decided by someone other than who made it.")
	ErrDecided    = problem.New(problem.Conflict, "already_decided", "The request was already decided the other way.")
)

// Status is where a request stands.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Rejected Status = "rejected"
)

// Adjustment credits or debits a customer's account against the funding account.
type Adjustment struct {
	Account   id.Account
	Direction ledger.Direction
	Amount    money.Amount
	Reason    string
}

// Approval is a request and its decision.
type Approval struct {
	ID id.Approval
	Adjustment
	Currency    money.Currency // the account's
	RequestedBy id.Operator
	CreatedAt   time.Time

	Status    Status
	DecidedBy id.Operator
	DecidedAt *time.Time
	Transfer  id.Transfer // the one that carried it out
}

// Decide returns a after an operator's verdict. Repeating a verdict changes nothing.
func (a Approval) Decide(verdict Status, by id.Operator, at time.Time) (Approval, error) {
	switch {
	case by == a.RequestedBy:
		return Approval{}, ErrOwnRequest
	case a.Status == verdict:
		return a, nil
	case a.Status != Pending:
		return Approval{}, ErrDecided
	}
	a.Status, a.DecidedBy, a.DecidedAt = verdict, by, &at
	return a, nil
}
