package job

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

// Pace spreads a job's work thinly, so that transfers seldom wait for a processor because of it.
// A busy machine makes each piece of work take longer, and so lengthens the rests too.
type Pace struct {
	factor  int
	longest time.Duration
	resumed time.Time
}

// NewPace returns a pace whose rests are some times as long as the work before them, up to a limit.
func NewPace(factor int, longest time.Duration) *Pace {
	return &Pace{factor: factor, longest: longest, resumed: time.Now()}
}

// Rest pauses after a piece of work.
func (p *Pace) Rest(ctx context.Context) {
	wait.For(ctx, min(time.Duration(p.factor)*time.Since(p.resumed), p.longest))
	p.resumed = time.Now()
}
