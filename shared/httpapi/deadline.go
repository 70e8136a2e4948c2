package httpapi

import (
	"context"
	"sync/atomic"
	"time"
)

// deadlineGrain is how much longer than its budget a request may get.
const deadlineGrain = 50 * time.Millisecond

// deadlines gives requests that start together one context. A timer for each would
// be a twentieth of the cost of a balance. So a context does not end with its request.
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
		ctx, cancel := context.WithDeadline(context.Background(), now.Add(deadlineGrain+d.budget))
		context.AfterFunc(ctx, cancel) // no one request may end it
		current = &deadline{ctx, now.Add(deadlineGrain)}
		d.current.Store(current)
	}
	return current.ctx
}
