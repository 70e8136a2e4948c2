package limit

import "time"

// Allowance lets something be done Burst times at once, and then once in each Every.
// Its whole state is one time: when it will be full again.
type Allowance struct {
	Burst int
	Every time.Duration
}

// Take returns the state after one use, or else how long to wait for one.
func (a Allowance) Take(fullAt *time.Time, now time.Time) (after *time.Time, wait time.Duration) {
	owed := a.Every
	if fullAt != nil && fullAt.After(now) {
		owed += fullAt.Sub(now)
	}
	if wait := owed - time.Duration(a.Burst)*a.Every; wait > 0 {
		return fullAt, wait
	}
	return new(now.Add(owed)), 0
}
