package ratelimit

import (
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/recent"
)

// remembered bounds a limiter's memory to about 10 MB. Whoever is forgotten has
// been quiet while that many others were not, and starts again with a full allowance.
const remembered = 100_000

// Limiter keeps an allowance for each caller. It counts in this process alone,
// so refusing a flood costs the database nothing.
type Limiter[Caller comparable] struct {
	detail  string
	started time.Time

	mu     sync.Mutex
	fullAt *recent.Map[Caller, time.Duration] // after started
}

// NewLimiter returns a limiter whose refusals show the caller a text.
func NewLimiter[Caller comparable](detail string) *Limiter[Caller] {
	return &Limiter[Caller]{detail: detail, started: time.Now(), fullAt: recent.New[Caller, time.Duration](remembered)}
}

// Take uses a caller's allowance once, or returns a problem that says how long to wait.
func (l *Limiter[Caller]) Take(caller Caller, allowance Allowance, now time.Time) error {
	if allowance == (Allowance{}) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	before := now
	if fullAt, known := l.fullAt.Get(caller); known { // which is a use, so one who floods is never forgotten
		before = l.started.Add(fullAt)
	}
	after, wait := allowance.take(before, now)
	if wait > 0 {
		return Refusal(l.detail, wait)
	}
	l.fullAt.Put(caller, after.Sub(l.started))
	return nil
}

// Check returns the problem that Take would, and uses nothing up.
func (l *Limiter[Caller]) Check(caller Caller, allowance Allowance, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fullAt, known := l.fullAt.Get(caller); known {
		if _, wait := allowance.take(l.started.Add(fullAt), now); wait > 0 {
			return Refusal(l.detail, wait)
		}
	}
	return nil
}

// GiveBack undoes one Take.
func (l *Limiter[Caller]) GiveBack(caller Caller, allowance Allowance) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fullAt, known := l.fullAt.Get(caller); known {
		l.fullAt.Put(caller, fullAt-allowance.Every)
	}
}
