package telemetry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/url"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"
)

// flushBudget is how long a collector that is down can delay the end of a process.
const flushBudget = 3 * time.Second

// Tracing holds the flags that turn traces on.
type Tracing struct {
	OTLPEndpoint     string  `placeholder:"URL" help:"An OTLP/HTTP collector, such as http://127.0.0.1:4318. Without it, nothing is traced."`
	TraceSampleRatio float64 `default:"0.01" help:"The share of requests that are traced, from 0 to 1."`
	TraceCallerLimit int     `default:"10" help:"How many more a second are traced because their traceparent asks for it."`
}

// tracer starts spans, and chooses the requests that get them.
type tracer struct {
	trace.Tracer
	ratio       float64
	callerLimit *rate.Limiter
}

// active is nil while traces are off.
var active atomic.Pointer[tracer]

// StartTracing checks the flags, and sends this process's spans until stop is called.
func (t Tracing) StartTracing(ctx context.Context, service string, log *slog.Logger) (stop func(), err error) {
	switch {
	case !(t.TraceSampleRatio >= 0 && t.TraceSampleRatio <= 1): // written so that NaN is refused too
		return nil, errors.New("--trace-sample-ratio must be from 0 to 1")
	case t.TraceCallerLimit < 0:
		return nil, errors.New("--trace-caller-limit must be 0 or more")
	case t.OTLPEndpoint == "":
		return func() {}, nil
	}
	exporter, err := newExporter(ctx, t.OTLPEndpoint)
	if err != nil {
		return nil, fmt.Errorf("--otlp-endpoint: %w", err)
	}
	everyMinute := rate.Sometimes{Interval: time.Minute}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) {
		everyMinute.Do(func() { log.Warn("spans are being lost", "error", err) })
	}))
	provider := sdktrace.NewTracerProvider(
		sdktrace.WithBatcher(exporter),                // which drops spans when its queue is full, and holds nobody up
		sdktrace.WithSampler(sdktrace.AlwaysSample()), // a request that is not chosen never comes this far
		sdktrace.WithResource(resource.NewSchemaless(attribute.String("service.name", service))),
	)
	active.Store(&tracer{
		Tracer: provider.Tracer("wonjang"), ratio: t.TraceSampleRatio,
		callerLimit: rate.NewLimiter(rate.Limit(t.TraceCallerLimit), t.TraceCallerLimit),
	})
	return func() {
		active.Store(nil)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushBudget)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

func newExporter(ctx context.Context, endpoint string) (sdktrace.SpanExporter, error) {
	at, err := url.Parse(endpoint)
	switch {
	case err != nil || at.Hostname() == "" || at.Scheme != "http" && at.Scheme != "https":
		return nil, errors.New("write it as http://host:port or https://host:port")
	case at.User != nil || at.RawQuery != "": // the exporter would leave them out without a word
		return nil, errors.New("it takes no user and no query: put credentials in OTEL_EXPORTER_OTLP_HEADERS")
	case at.Path == "" || at.Path == "/":
		at.Path = "/v1/traces"
	}
	return otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(at.String()))
}

// samples says whether to trace a request. It picks at random, where OpenTelemetry's
// own sampler goes by the trace id, because a caller can pick an id that always wins.
func (t *tracer) samples(caller trace.SpanContext) bool {
	if caller.IsValid() && !caller.IsSampled() {
		return false
	}
	return rand.Float64() < t.ratio || caller.IsSampled() && t.callerLimit.Allow() //nolint:gosec // not a secret
}
