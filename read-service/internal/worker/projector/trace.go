package projector

import (
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/telemetry"
)

// startSpans begins a span for each traced request that has an event in a message.
func startSpans(delivery kafka.Delivery, message events.Message) (end func(error)) {
	var traceparents []string
	for _, event := range message.Events {
		traceparents = append(traceparents, event.Traceparents...)
	}
	return telemetry.StartShared(traceparents, "apply to Redis", trace.SpanKindConsumer,
		attribute.Int("wonjang.partition", delivery.Partition), attribute.Int64("messaging.kafka.offset", delivery.At.Offset),
		attribute.Int("wonjang.events", len(message.Events)))
}
