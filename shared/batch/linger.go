package batch

import "time"

const (
	leastShared   = 4
	leastPause    = 2 * time.Millisecond
	longestLinger = 40 * time.Millisecond
)

// linger lets a batch fill while calls keep arriving. Much of a batch's cost is the
// same whatever its size, so under steady load small ones would take all the processor
// that there is. It waits no longer than the batch ahead took, and not at all on a quiet
// queue, or if that batch's callers seem to be the only ones.
func (l *line[In, Out]) linger(ahead *flight[In]) {
	l.topUp()
	if ahead.size < leastShared || len(l.held) <= ahead.size/3 {
		return
	}
	longest := min(ahead.ended.Sub(ahead.started), longestLinger)
	end, pause := ahead.ended.Add(longest), max(longest/4, leastPause)
	for had := 0; had < len(l.held) && len(l.held) < l.least && time.Until(end) >= pause; l.topUp() {
		had = len(l.held)
		time.Sleep(pause)
	}
}
