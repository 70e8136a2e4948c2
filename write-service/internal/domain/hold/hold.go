// Package hold has the rules for money that a back end sets aside in an account, to take later
// or to give back. A hold lowers the available balance, and makes no entry until it is captured.
package hold

import (
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// LongestLife is how far ahead a hold may expire, so that a slip cannot lock a customer's money away for good.
const LongestLife = 366 * 24 * time.Hour

// The reasons for which a hold cannot be captured.
var (
	ErrNotFound = problem.New(problem.Declined, "hold_not_found", "The account has no such hold.")
	ErrExpired  = problem.New(problem.Declined, "hold_expired", "The hold has expired.")
	ErrEnded    = problem.New(problem.Declined, "hold_ended", "The hold has been captured or released.")
	ErrExceeded = problem.New(problem.Declined, "hold_exceeded", "The amount is more than what is left of the hold.")
)

// Status says whether a hold still holds money, and if not, what ended it.
type Status string

// The statuses of a hold. Only Open ever changes.
const (
	Open     Status = "open"
	Captured Status = "captured"
	Released Status = "released"
	Expired  Status = "expired"
)

// Statuses lists them all.
var Statuses = []Status{Open, Captured, Released, Expired}

// Request is a hold that a back end asks for.
type Request struct {
	Account     id.Account
	Amount      money.Amount
	Currency    money.Currency
	ExpiresAt   time.Time
	Description string
}

// Check accepts a request that is well formed, whatever the time and whatever its account has.
func (r Request) Check() error {
	var checks problem.Checks
	checks.Field("amount", transfer.CheckAmount(r.Amount))
	_, err := money.ParseCurrency(string(r.Currency))
	checks.Field("currency", err)
	checks.Require("expires_at", !r.ExpiresAt.IsZero())
	checks.Field("description", typed.CheckLine(r.Description, voucher.LongestDescription))
	return checks.Err()
}

// CheckExpiry accepts a request that can be placed now.
func (r Request) CheckExpiry(now time.Time) error {
	if !r.ExpiresAt.After(now) || r.ExpiresAt.After(now.Add(LongestLife)) {
		return problem.Field("expires_at", fmt.Sprintf("must be in the future, and within %d days", LongestLife/(24*time.Hour)))
	}
	return nil
}

// Hash covers what r means, not how it was written. Hashes are stored for ever, so this text never changes.
func (r Request) Hash() voucher.Hash {
	return voucher.HashOf(fmt.Appendf(nil, "hold\x00%s %d %s %d", r.Account, r.Amount, r.Currency, r.ExpiresAt.UnixMicro()), []byte(r.Description))
}

// Hold is a request that has been placed.
type Hold struct {
	ID  id.Hold
	Key voucher.Key
	Request
	Status   Status
	Captured money.Amount
	PlacedAt time.Time
	EndedAt  *time.Time
}

// Held is what the hold adds to its account's reserved amount.
func (h Hold) Held() money.Amount {
	if h.Status != Open {
		return 0
	}
	return h.Amount - h.Captured
}

// Overdue reports whether the hold's time is up, and its money has yet to be freed.
func (h Hold) Overdue(now time.Time) bool { return h.Status == Open && !now.Before(h.ExpiresAt) }

// Capture returns the hold once an amount has been taken from it. That ends it, unless the rest is kept and there is some.
func (h Hold) Capture(amount money.Amount, keepRest bool, now time.Time) (_ Hold, refusal *problem.Error) {
	switch {
	case h.Status == Expired || h.Overdue(now):
		return Hold{}, ErrExpired
	case h.Status != Open:
		return Hold{}, ErrEnded
	case amount > h.Held():
		return Hold{}, ErrExceeded
	}
	if h.Captured += amount; !keepRest || h.Held() == 0 {
		h = h.End(Captured, now)
	}
	return h, nil
}

// End returns an open hold as it is once it holds nothing more.
func (h Hold) End(status Status, now time.Time) Hold {
	h.Status, h.EndedAt = status, &now
	return h
}
