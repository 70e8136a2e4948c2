package httpapi

import (
	"context"
	"sync/atomic"
	"time"
)

// deadlineSlack is how much longer than its budget a request may get.
const deadlineSlack = 50 * time.Millisecond

// deadlines gives requests that start at about the same time one context, because a timer for each
// would be a twentieth of the cost of a balance read. So a context does not end when its request does.
type deadlines struct {
	budget  time.Duration
	current atomic.Pointer[deadline]
}

type deadline struct {
	ctx         context.Context //nolint:containedctx // it is what is shared
	sharedUntil time.Time
}

func (d *deadlines) startingAt(now time.Time) context.Context {
	current := d.current.Load()
	if current == nil || now.After(current.sharedUntil) {
		ctx, cancel := context.WithDeadline(context.Background(), now.Add(deadlineSlack+d.budget))
		context.AfterFunc(ctx, cancel) // only its deadline ends it, since it is shared
		current = &deadline{ctx, now.Add(deadlineSlack)}
		d.current.Store(current)
	}
	return current.ctx
}
