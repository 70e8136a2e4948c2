// Package limit holds the rules for how much a customer may send.
package limit

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// ErrExceeded declines a transfer that would pass a limit.
var ErrExceeded = problem.New(problem.Declined, "limit_exceeded", "The amount would pass a limit: for one transfer, for the day, for this recipient or for a delegate.")

// Name says which limit a transfer would have passed.
type Name string

// The limits.
const (
	PerTransfer  Name = "per_transfer"
	Daily        Name = "daily"
	PerRecipient Name = "per_recipient"
	DelegateCap  Name = "daily_cap"
)

// Exceeded is ErrExceeded for one limit.
type Exceeded struct{ Limit Name }

func (e Exceeded) Error() string { return ErrExceeded.Code + ": " + string(e.Limit) }

// Unwrap returns ErrExceeded.
func (Exceeded) Unwrap() error { return ErrExceeded }

// None is the limit that no amount can pass.
const None = money.MaxAmount

// Limits apply to all of a customer's accounts in one currency together, in its minor units.
type Limits struct {
	Tier         string // the one that they started from
	PerTransfer  money.Amount
	Daily        money.Amount
	PerRecipient money.Amount // a day, to any one account
}

// Default is what a customer has in won, unless an operator or the bank's policy says otherwise.
var Default = Limits{Tier: "standard", PerTransfer: 100_000_000, Daily: 500_000_000, PerRecipient: None}

// Usage is how much was sent on the last day that anything was.
type Usage struct {
	Day    time.Time    `json:"day"`
	Amount money.Amount `json:"amount"`
}

// At returns the usage that counts at an instant. A clock that steps back over
// midnight does not open yesterday again, and one that was days ahead does not keep today from ending.
func (u Usage) At(now time.Time) Usage {
	if today := calendar.DayOf(now); today.After(u.Day) || u.Day.After(today.AddDate(0, 0, 1)) {
		return Usage{Day: today}
	}
	return u
}

// Take returns the usage after sending an amount, or ErrExceeded.
func (u Usage) Take(amount, daily money.Amount, now time.Time) (Usage, error) {
	u = u.At(now)
	if amount > daily-u.Amount {
		return Usage{}, ErrExceeded
	}
	u.Amount += amount
	return u, nil
}

// GiveBack returns the usage without an amount that was taken on a day. Once that
// day is over there is nothing to give it back to.
func (u Usage) GiveBack(amount money.Amount, day time.Time) Usage {
	if u.Day.Equal(day) {
		u.Amount -= amount
	}
	return u
}

// Take returns a customer's usage after sending an amount, or ErrExceeded.
func (l Limits) Take(used Usage, amount money.Amount, now time.Time) (Usage, error) {
	if amount > l.PerTransfer {
		return Usage{}, ErrExceeded
	}
	return used.Take(amount, l.Daily, now)
}

// Pair is a customer, and an account at any bank that they pay.
type Pair struct {
	Payer   id.Customer
	Account string // the bank's code, and then the number
}

// Recipient is what a customer has sent to one account.
type Recipient struct {
	Pair
	Usage     Usage
	Transfers int64 // that they sent themselves, ever, and that have set out and not failed
}
