// Package ratelimit says how often something may be asked for.
package ratelimit

import (
	"time"

	"github.com/wonjang/wonjang/shared/problem"
)

// Allowance lets something be done Burst times at once, and then once in each Every.
// Its whole state is one time: when it will be full again. The zero Allowance has no limit.
type Allowance struct {
	Burst int           `yaml:"burst"`
	Every time.Duration `yaml:"every"`
}

// Take returns the state after one use, or else how long to wait for one.
func (a Allowance) Take(fullAt *time.Time, now time.Time) (after *time.Time, wait time.Duration) {
	var before time.Time
	if fullAt != nil {
		before = *fullAt
	}
	next, wait := a.take(before, now)
	if wait > 0 {
		return fullAt, wait
	}
	return &next, 0
}

// take is Take for a state in which any past time stands for no use yet.
func (a Allowance) take(fullAt, now time.Time) (after time.Time, wait time.Duration) {
	owed := a.Every
	// No use puts that time further off than a whole allowance, but a clock that was ahead can.
	if fullAt.After(now) && fullAt.Sub(now) <= time.Duration(a.Burst)*a.Every+time.Hour {
		owed += fullAt.Sub(now)
	}
	if wait := owed - time.Duration(a.Burst)*a.Every; wait > 0 {
		return fullAt, wait
	}
	return now.Add(owed), 0
}

// onCredit reports whether so many uses may go unreported to the other instances, given the time until the allowance is full again.
func (a Allowance) onCredit(uses int, owed time.Duration) bool {
	return uses <= min(a.Burst/16, 64) && 2*owed <= time.Duration(a.Burst)*a.Every
}

// Refusal returns the problem of a caller who has to wait.
func Refusal(detail string, wait time.Duration) error {
	return &problem.Error{Kind: problem.RateLimited, Code: "rate_limited", Detail: detail, RetryAfter: wait}
}
