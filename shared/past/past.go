// Package past says when a question about a past time may be answered, so that the answer never changes.
//
// A commit dates its transactions before it ends, so the ledger can still gain some that are a moment
// old. The write services keep a cut-off, at or before which it can gain none. See their package cutoff.
package past

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	// MaxLead is how far the cut-off can be ahead of a clock that is trusted. One that is further
	// ahead was set by a wrong clock, which has been corrected since, and it counts for nothing.
	MaxLead = 3 * clock.Tolerance

	patience   = 3 * time.Second
	firstPause = 25 * time.Millisecond // each later one is twice as long, so one request reads the ledger eight times at most
)

// ErrNotFinal is the answer about a time that the cut-off has not reached.
var ErrNotFinal = &problem.Error{
	Kind: problem.Unavailable, Code: "not_final", RetryAfter: time.Second,
	Detail: "The ledger is not final up to that time yet. Ask again shortly, or ask about an earlier time.",
}

var notFinal = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_not_final_total", Help: "Questions about a past time that were refused because the ledger's cut-off had not reached it.",
})

// Await returns once the cut-off has reached a time, which a request gave in a field. It calls
// read for the cut-off, again and again if need be. A time that is only as far ahead as a
// caller's clock may be is waited for, and a later one is refused.
func Await(ctx context.Context, field string, at time.Time, read func() (cutoff time.Time, err error)) error {
	for started, pause := time.Now(), firstPause; ; pause *= 2 {
		now, err := clock.Trusted()
		if err != nil {
			return err
		}
		if at.After(now.Add(clock.Tolerance)) {
			return problem.Field(field, "must not be in the future")
		}
		cutoff, err := read()
		if err != nil {
			return err
		}
		if !cutoff.Before(at) && !cutoff.After(clock.Now().Add(MaxLead)) {
			return nil
		}
		if time.Since(started) > patience || !wait.For(ctx, pause) {
			notFinal.Inc()
			return ErrNotFinal
		}
	}
}
