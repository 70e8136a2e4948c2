package batch

import "time"

const (
	minSizeToLinger = 10
	pause           = time.Millisecond
	// period is the time from the start of one batch to that of the next, up to which a batch may linger.
	period = 8 * time.Millisecond
)

// linger lets a batch fill while calls keep arriving. Much of a batch's cost is the
// same whatever its size, so under steady load small ones would take all the processor
// that there is. It waits no longer than the batch ahead took, and not at all on a quiet
// queue, or if that batch's callers seem to be the only ones.
func (s *scheduler[In, Out]) linger(ahead *startedBatch[In]) {
	s.topUp()
	if ahead.size < minSizeToLinger || len(s.held) <= ahead.size/3 {
		return
	}
	end := ahead.started.Add(min(2*ahead.ended.Sub(ahead.started), period))
	for had := 0; had < len(s.held) && len(s.held) < s.minOverlap && time.Until(end) >= pause; s.topUp() {
		had = len(s.held)
		time.Sleep(pause)
	}
}
