package groupcommit

import (
	"context"

	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/book"
)

// traced begins a command's span, which lasts from joining the queue to the answer.
// If its request is being traced, the command that is returned passes the span on to its events.
func traced(ctx context.Context, command book.Command) (book.Command, trace.Span) {
	ctx, span := telemetry.Start(ctx, "commit", trace.SpanKindInternal)
	if span.IsRecording() {
		command = book.Traced{Command: command, Traceparent: telemetry.Traceparent(ctx)}
	}
	return command, span
}
