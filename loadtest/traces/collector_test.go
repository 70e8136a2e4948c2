//go:build long

// Package traces_test follows requests through a running bank by the spans that it sends.
package traces_test

import (
	"bytes"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// collector receives OTLP over HTTP.
type collector struct {
	*httptest.Server

	mu     sync.Mutex
	raw    bytes.Buffer
	traces map[string][]span // by trace id
}

type span struct {
	*tracepb.Span
	service string
}

func newCollector(t *testing.T) *collector {
	t.Helper()
	c, mux := &collector{traces: map[string][]span{}}, http.NewServeMux()
	mux.HandleFunc("POST /v1/traces", func(_ http.ResponseWriter, r *http.Request) {
		var export collectorpb.ExportTraceServiceRequest
		if body, err := io.ReadAll(r.Body); err == nil && assert.NoError(t, proto.Unmarshal(body, &export)) {
			c.keep(body, export.GetResourceSpans())
		}
	})
	c.Server = httptest.NewServer(mux)
	t.Cleanup(c.Close)
	return c
}

func (c *collector) keep(body []byte, resources []*tracepb.ResourceSpans) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.raw.Write(body)
	for _, resource := range resources {
		var service string
		for _, attribute := range resource.GetResource().GetAttributes() {
			if attribute.GetKey() == "service.name" {
				service = attribute.GetValue().GetStringValue()
			}
		}
		for _, scope := range resource.GetScopeSpans() {
			for _, received := range scope.GetSpans() {
				id := hex.EncodeToString(received.GetTraceId())
				c.traces[id] = append(c.traces[id], span{received, service})
			}
		}
	}
}

// outline returns each different path from the top of a trace to a span, with the service that sent it.
func (c *collector) outline(traceID string) (paths []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	spans := c.traces[traceID]
	for _, s := range spans {
		var names []string
		for at := slices.Index(spans, s); at >= 0; {
			names = slices.Insert(names, 0, spans[at].GetName())
			parent := spans[at].GetParentSpanId()
			at = slices.IndexFunc(spans, func(other span) bool { return bytes.Equal(other.GetSpanId(), parent) })
		}
		paths = append(paths, strings.Join(names, " > ")+" ("+s.service+")")
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// tracesOf returns the ids of the traces with a span that has an attribute's value.
func (c *collector) tracesOf(key, value string) (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, spans := range c.traces {
		for _, s := range spans {
			for _, attribute := range s.GetAttributes() {
				if attribute.GetKey() == key && attribute.GetValue().GetStringValue() == value {
					ids = append(ids, id)
				}
			}
		}
	}
	return ids
}

func (c *collector) everything() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.raw.String()
}
