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
	owed := a.Every
	// No use puts that time further off than a whole allowance, but a clock that was ahead can.
	if fullAt != nil && fullAt.After(now) && fullAt.Sub(now) <= time.Duration(a.Burst)*a.Every+time.Hour {
		owed += fullAt.Sub(now)
	}
	if wait := owed - time.Duration(a.Burst)*a.Every; wait > 0 {
		return fullAt, wait
	}
	return new(now.Add(owed)), 0
}

// Refusal returns the problem of a caller who has to wait.
func Refusal(detail string, wait time.Duration) error {
	return &problem.Error{Kind: problem.RateLimited, Code: "rate_limited", Detail: detail, RetryAfter: wait}
}
