package telemetry

import (
	"context"
	"log/slog"

	"go.opentelemetry.io/otel/trace"
)

type correlationKey struct{}

// withCorrelation takes one allocation, where context.WithValue would take two for every request.
type withCorrelation struct {
	context.Context //nolint:containedctx // it is a context
	id              string
}

func (c *withCorrelation) Value(key any) any {
	if key == (correlationKey{}) {
		return c.id
	}
	return c.Context.Value(key)
}

// WithCorrelationID returns a context whose log lines carry a request's id.
func WithCorrelationID(ctx context.Context, id string) context.Context {
	return &withCorrelation{ctx, id}
}

// correlated adds to each line the ids of the request that it was written for.
type correlated struct{ slog.Handler }

func (c correlated) Handle(ctx context.Context, line slog.Record) error {
	if id, ok := ctx.Value(correlationKey{}).(string); ok {
		line.AddAttrs(slog.String("correlation_id", id))
	}
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		line.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return c.Handler.Handle(ctx, line)
}

func (c correlated) WithAttrs(attrs []slog.Attr) slog.Handler {
	return correlated{c.Handler.WithAttrs(attrs)}
}

func (c correlated) WithGroup(name string) slog.Handler { return correlated{c.Handler.WithGroup(name)} }
