package ratelimit

import (
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/recent"
)

// remembered bounds a limiter's memory to about 10 MB. Whoever is forgotten has
// been quiet while that many others were not, and starts again with a full allowance.
const remembered = 100_000

// Limiter keeps an allowance for each caller, which all instances share.
//
// It counts in this process first, so refusing a flood costs Redis nothing. A caller who is far
// from their limit gets a few uses on credit, which are then added to the shared count together.
// While Redis is away, each instance gives a caller the whole allowance.
type Limiter[Caller comparable] struct {
	shared       *Shared
	name, detail string
	started      time.Time

	mu     sync.Mutex
	usages *recent.Map[Caller, usage]
}

// usage is what a process knows of one caller.
type usage struct {
	fullAt     time.Duration // after the limiter started
	unreported int32         // uses that the shared count lacks
	reporting  int32         // requests that are waiting for the shared count
	heard      uint64        // the serial number of the latest count that it has been told
}

// NewLimiter returns a limiter whose refusals show the caller a text. The name tells it from the others
// that share counts. With nil for those, it counts alone.
func NewLimiter[Caller comparable](shared *Shared, name, detail string) *Limiter[Caller] {
	return &Limiter[Caller]{shared: shared, name: name, detail: detail, started: time.Now(), usages: recent.New[Caller, usage](remembered)}
}

// Take uses a caller's allowance once, or returns a problem that says how long to wait.
func (l *Limiter[Caller]) Take(caller Caller, allowance Allowance, now time.Time) error {
	if wait := l.use(caller, allowance, now, true); wait > 0 {
		return Refusal(l.detail, wait)
	}
	return nil
}

// Charge counts a use that has already happened.
func (l *Limiter[Caller]) Charge(caller Caller, allowance Allowance, now time.Time) {
	l.use(caller, allowance, now, false)
}

func (l *Limiter[Caller]) use(caller Caller, allowance Allowance, now time.Time, refusable bool) (wait time.Duration) {
	if allowance == (Allowance{}) {
		return 0
	}
	uses, wait := l.useHere(caller, allowance, now)
	if uses == nil {
		return wait
	}
	// If Redis fails, the count is the zero one, which refuses nothing and is older than any other.
	count, _ := l.shared.add(report{key: l.shared.keyOf(l.name, caller), allowance: allowance, uses: *uses, refusable: refusable})
	l.learn(caller, allowance, now, count)
	return count.wait
}

// learn ends a report. Requests wake in any order, so it keeps only a count that is newer than the one it has.
func (l *Limiter[Caller]) learn(caller Caller, allowance Allowance, now time.Time, count count) {
	l.mu.Lock()
	defer l.mu.Unlock()
	u, _ := l.usages.Get(caller)
	u.reporting = max(u.reporting-1, 0)
	if count.serial > u.heard {
		u.heard = count.serial
		// An overdraft is cut short here, or it could be taken for the work of a wrong clock. The shared count keeps all of it.
		u.fullAt = now.Add(min(count.owed, time.Duration(allowance.Burst)*allowance.Every+time.Minute)).Sub(l.started)
	}
	l.usages.Put(caller, u)
}

// useHere counts a use in this process. It returns how many uses to report, if the shared count has to be asked.
func (l *Limiter[Caller]) useHere(caller Caller, allowance Allowance, now time.Time) (toReport *int32, wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := now
	u, known := l.usages.Get(caller) // which is a use, so one who floods is never forgotten
	if known {
		before = l.started.Add(u.fullAt)
	}
	after, wait := allowance.take(before, now)
	if wait > 0 {
		return nil, wait
	}
	u.fullAt, u.unreported = after.Sub(l.started), u.unreported+1
	switch {
	case !l.shared.working():
		u.unreported = 0
	case u.reporting > 0 || !allowance.onCredit(int(u.unreported), after.Sub(now)):
		toReport, u.unreported, u.reporting = new(u.unreported), 0, u.reporting+1
	}
	l.usages.Put(caller, u)
	return toReport, 0
}

// Check returns the problem that Take would, as far as this process knows, and uses nothing up.
func (l *Limiter[Caller]) Check(caller Caller, allowance Allowance, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if u, known := l.usages.Get(caller); known {
		if _, wait := allowance.take(l.started.Add(u.fullAt), now); wait > 0 {
			return Refusal(l.detail, wait)
		}
	}
	return nil
}

// GiveBack undoes one Take. The shared count learns of it with the caller's next report.
func (l *Limiter[Caller]) GiveBack(caller Caller, allowance Allowance) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if u, known := l.usages.Get(caller); known {
		u.fullAt, u.unreported = u.fullAt-allowance.Every, u.unreported-1
		l.usages.Put(caller, u)
	}
}
