package groupcommit

import "time"

const (
	// LargeChunk is how many payments of bulk work go in one commit. Whoever needs one of their accounts waits for that commit.
	LargeChunk = 200
	// SmallChunk takes its place while customers' transfers are arriving. It costs more for each payment.
	SmallChunk = 50

	longestGivingWay = 20 * time.Millisecond
)

// Pacer makes bulk work, which runs on a committer of its own, give way to customers who are waiting at a screen.
type Pacer struct {
	Others *Committer // that runs the customers' commands

	seen int64 // how many commands Others had been given at the last look
}

// NextChunk waits until the commands that are in their first try have had it, so that
// none of them waits for two chunks in a row. It then returns the size of the next chunk.
func (p *Pacer) NextChunk() int {
	given := p.Others.tried.Load() + p.Others.inProgress.Load()
	for began := time.Now(); p.Others.tried.Load() < given && time.Since(began) < longestGivingWay; {
		time.Sleep(time.Millisecond)
	}
	if given == p.seen {
		return LargeChunk
	}
	p.seen = given
	return SmallChunk
}
