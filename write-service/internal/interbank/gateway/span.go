package gateway

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// startSpan begins the span of a call. Its context is not passed on, so the trace stays within the bank.
func startSpan(ctx context.Context) trace.Span {
	_, span := telemetry.Start(ctx, "call another bank", trace.SpanKindClient)
	return span
}

func endSpan(span trace.Span, transfer id.Transfer, record rail.CallRecord) {
	if !span.IsRecording() {
		return
	}
	span.SetAttributes(
		attribute.String("wonjang.call", string(record.Kind)), attribute.String("wonjang.institution", record.Institution),
		attribute.String("wonjang.route", record.Route), attribute.String("wonjang.outcome", string(record.Outcome)),
	)
	if !transfer.IsZero() {
		span.SetAttributes(attribute.Stringer("wonjang.transfer_id", transfer))
	}
	if record.FailurePoint != "" {
		span.SetStatus(codes.Error, string(record.FailurePoint))
	}
	span.End()
}
