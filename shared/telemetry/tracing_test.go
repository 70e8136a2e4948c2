package telemetry_test

import (
	"context"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/shared/telemetry"
)

// The trace id is the lowest there is, which a sampler that goes by ids would always choose.
const (
	sampled    = "00-00000000000000000000000000000001-00f067aa0ba902b7-01"
	notSampled = "00-00000000000000000000000000000001-00f067aa0ba902b7-00"
)

// start turns traces on for the whole process, so these tests take turns.
func start(t *testing.T, ratio float64, callerLimit int) {
	t.Helper()
	collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(collector.Close)
	stop, err := telemetry.Tracing{OTLPEndpoint: collector.URL, TraceSampleRatio: ratio, TraceCallerLimit: callerLimit}.
		StartTracing(t.Context(), "test", slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(stop)
}

func tracedOfAThousand(traceparent string) (traced int) {
	for range 1000 {
		if _, span := telemetry.StartRequest(context.Background(), "request", traceparent); span.IsRecording() {
			traced++
		}
	}
	return traced
}

func TestWhichRequestsAreTraced(t *testing.T) {
	for name, c := range map[string]struct {
		ratio       float64
		callerLimit int
		traceparent string
		least, most int
	}{
		"none":                       {ratio: 0, callerLimit: 10},
		"all":                        {ratio: 1, least: 1000, most: 1000},
		"a share":                    {ratio: 0.5, least: 350, most: 650},
		"the caller says no":         {ratio: 1, callerLimit: 10, traceparent: notSampled},
		"the caller has no say":      {ratio: 0.5, traceparent: sampled, least: 350, most: 650},
		"nonsense asks for nothing":  {ratio: 0, callerLimit: 10, traceparent: "00-zz-01"},
		"nonsense prevents no trace": {ratio: 1, traceparent: "00-zz-00", least: 1000, most: 1000},
	} {
		t.Run(name, func(t *testing.T) {
			start(t, c.ratio, c.callerLimit)
			traced := tracedOfAThousand(c.traceparent)
			assert.GreaterOrEqual(t, traced, c.least)
			assert.LessOrEqual(t, traced, c.most)
		})
	}
}

func TestCallersCannotForceMoreTracesThanTheLimit(t *testing.T) {
	started := time.Now()
	start(t, 0, 10)
	traced := tracedOfAThousand(sampled)
	assert.GreaterOrEqual(t, traced, 10)
	assert.LessOrEqual(t, float64(traced), 10+10*time.Since(started).Seconds())
}

func TestARequestThatIsNotTracedAllocatesNothing(t *testing.T) {
	request := func() {
		ctx, outer := telemetry.StartRequest(context.Background(), "request", "")
		_, inner := telemetry.Start(ctx, "commit", trace.SpanKindInternal)
		telemetry.End(inner, nil)
		telemetry.End(outer, nil)
	}
	assert.Zero(t, testing.AllocsPerRun(100, request), "with traces off")
	start(t, 0, 10)
	assert.Zero(t, testing.AllocsPerRun(100, request), "with traces on")
}

func TestAWrongSettingIsNamed(t *testing.T) {
	for settings, flag := range map[*telemetry.Tracing]string{
		{TraceSampleRatio: 1.5}:                            "--trace-sample-ratio",
		{TraceSampleRatio: math.NaN()}:                     "--trace-sample-ratio",
		{TraceCallerLimit: -1}:                             "--trace-caller-limit",
		{OTLPEndpoint: "127.0.0.1:4318"}:                   "--otlp-endpoint",
		{OTLPEndpoint: "grpc://127.0.0.1:4317"}:            "--otlp-endpoint",
		{OTLPEndpoint: "http://me:hunter2@127.0.0.1:4318"}: "--otlp-endpoint",
	} {
		_, err := settings.StartTracing(t.Context(), "test", slog.New(slog.DiscardHandler))
		require.ErrorContains(t, err, flag)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
