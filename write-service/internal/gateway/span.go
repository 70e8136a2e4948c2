package gateway

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/rail"
)

// startSpan begins the span of a call. The trace stays in the bank: no header tells the gateway of it.
func startSpan(ctx context.Context) trace.Span {
	_, span := telemetry.Start(ctx, "call another bank", trace.SpanKindClient)
	return span
}

func endSpan(span trace.Span, transfer id.Transfer, t rail.Trace) {
	if !span.IsRecording() {
		return
	}
	span.SetAttributes(
		attribute.String("wonjang.call", t.Call), attribute.String("wonjang.institution", t.Institution),
		attribute.String("wonjang.route", t.Route), attribute.String("wonjang.outcome", string(t.Outcome)),
	)
	if !transfer.IsZero() {
		span.SetAttributes(attribute.Stringer("wonjang.transfer_id", transfer))
	}
	if t.FailurePoint != "" {
		span.SetStatus(codes.Error, string(t.FailurePoint))
	}
	span.End()
}
