package outbox

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/telemetry"
)

// tracedStart is how the event of a traced request begins, so no other has to be parsed.
var tracedStart = []byte(`{"traceparents":`)

func traceparentsIn(payload []byte) []string {
	if !bytes.HasPrefix(payload, tracedStart) {
		return nil
	}
	var event events.Event
	_ = json.Unmarshal(payload, &event) // a trace is no reason to hold an event back
	return event.Traceparents
}

// startSpans begins a span for each traced request that has an event in the page.
func (p *page) startSpans(topic string) (end func(error)) {
	return telemetry.StartShared(p.traceparents, "publish to Kafka", trace.SpanKindProducer,
		attribute.String("messaging.system", "kafka"), attribute.String("messaging.destination.name", topic), attribute.Int("wonjang.events", p.events))
}
