// Package telemetry sets up logs, metrics and traces.
package telemetry

import (
	"context"
	"log/slog"
	"os"
	"sync"
)

// NewLogger returns a logger of JSON lines on standard error. A line that is given
// a request's context has its correlation id, and its trace id if it is traced.
func NewLogger(service string, level slog.Level) *slog.Logger {
	return slog.New(correlated{slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})}).With("service", service)
}

// Outage logs when a loop starts to fail and when it recovers, in place of a
// line for every try.
type Outage struct {
	log     *slog.Logger
	what    string
	mu      sync.Mutex
	failing bool
}

// NewOutage returns the outage log of one activity, such as "relaying the outbox".
func NewOutage(log *slog.Logger, what string) *Outage { return &Outage{log: log, what: what} }

// Note records the result of one try. A failure after ctx has ended is a
// shutdown, and is not logged.
func (o *Outage) Note(ctx context.Context, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return
	case err != nil && !o.failing:
		o.log.WarnContext(ctx, o.what+" is failing", "error", err)
	case err == nil && o.failing:
		o.log.InfoContext(ctx, o.what+" works again")
	}
	o.failing = err != nil
}
