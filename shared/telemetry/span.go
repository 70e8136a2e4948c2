package telemetry

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/shared/problem"
)

// TraceparentHeader names a span of another process, as W3C Trace Context has it.
// Its companions, tracestate and baggage, are a caller's free text and are never read.
const TraceparentHeader = "traceparent"

// untraced is the span of work that is not traced. It records nothing.
var untraced = trace.SpanFromContext(context.Background())

// TracesAreOn reports whether this process sends spans.
func TracesAreOn() bool { return active.Load() != nil }

// StartRequest begins the span of a request, if it is chosen for tracing. It
// joins the caller's trace if traceparent is valid.
func StartRequest(ctx context.Context, name, traceparent string) (context.Context, trace.Span) {
	t := active.Load()
	if t == nil {
		return ctx, untraced
	}
	joined := withParent(ctx, traceparent)
	if !t.samples(trace.SpanContextFromContext(joined)) {
		return ctx, untraced
	}
	return t.Start(joined, name, trace.WithSpanKind(trace.SpanKindServer))
}

// Start begins a span within a request that is traced. For any other it allocates nothing.
func Start(ctx context.Context, name string, kind trace.SpanKind) (context.Context, trace.Span) {
	t := active.Load()
	if t == nil || !trace.SpanContextFromContext(ctx).IsSampled() {
		return ctx, untraced
	}
	return t.Start(ctx, name, trace.WithSpanKind(kind))
}

// StartShared begins work that serves many requests at once, with a span in
// the trace of each. The function that it returns ends them.
func StartShared(traceparents []string, name string, kind trace.SpanKind, attributes ...attribute.KeyValue) (end func(error)) {
	var spans []trace.Span
	for _, traceparent := range slices.Compact(slices.Sorted(slices.Values(traceparents))) {
		_, span := Start(withParent(context.Background(), traceparent), name, kind)
		span.SetAttributes(attributes...)
		spans = append(spans, span)
	}
	return func(err error) {
		for _, span := range spans {
			End(span, err)
		}
	}
}

// End ends a span. Of an error it keeps only the code, since its text can quote
// an account number. A refusal is an answer, and does not mark the span as failed.
func End(span trace.Span, err error) {
	if err != nil && span.IsRecording() {
		span.SetAttributes(attribute.String("error.type", cmp.Or(problem.CodeOf(err), "internal")))
		if answer, ok := errors.AsType[*problem.Error](err); !ok || answer.Kind == problem.Unavailable {
			span.SetStatus(codes.Error, "")
		}
	}
	span.End()
}

// Traceparent returns the text by which another process can continue from ctx's span.
func Traceparent(ctx context.Context) string {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return carrier[TraceparentHeader]
}

func withParent(ctx context.Context, traceparent string) context.Context {
	if traceparent == "" {
		return ctx
	}
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{TraceparentHeader: traceparent})
}
