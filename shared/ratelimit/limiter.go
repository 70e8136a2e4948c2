package ratelimit

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// remembered bounds a limiter's memory to about 15 MB. Whoever is forgotten has
// been quiet the longest, and starts again with a full allowance.
const remembered = 100_000

// Limiter keeps an allowance for each caller. It counts in this process alone,
// so refusing a flood costs the database nothing.
type Limiter[Caller comparable] struct {
	detail string
	mu     sync.Mutex
	fullAt *simplelru.LRU[Caller, time.Time]
}

// NewLimiter returns a limiter whose refusals show the caller a text.
func NewLimiter[Caller comparable](detail string) *Limiter[Caller] {
	fullAt, _ := simplelru.NewLRU[Caller, time.Time](remembered, nil) // fails only on a size below 1
	return &Limiter[Caller]{detail: detail, fullAt: fullAt}
}

// Take uses a caller's allowance once, or returns a problem that says how long to wait.
func (l *Limiter[Caller]) Take(caller Caller, allowance Allowance, now time.Time) error {
	if allowance == (Allowance{}) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	before, _ := l.fullAt.Peek(caller)
	after, wait := allowance.take(before, now)
	if wait > 0 {
		l.fullAt.Get(caller) // marks the caller as recent, so that one who floods is never forgotten
		return Refusal(l.detail, wait)
	}
	l.fullAt.Add(caller, after)
	return nil
}

// Check returns the problem that Take would, and uses nothing up.
func (l *Limiter[Caller]) Check(caller Caller, allowance Allowance, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if before, known := l.fullAt.Get(caller); known {
		if _, wait := allowance.take(before, now); wait > 0 {
			return Refusal(l.detail, wait)
		}
	}
	return nil
}

// GiveBack undoes one Take.
func (l *Limiter[Caller]) GiveBack(caller Caller, allowance Allowance) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fullAt, known := l.fullAt.Peek(caller); known {
		l.fullAt.Add(caller, fullAt.Add(-allowance.Every))
	}
}
