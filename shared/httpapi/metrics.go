package httpapi

import (
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var requestSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
	Name:    "wonjang_http_request_seconds",
	Help:    "Time to answer a request.",
	Buckets: prometheus.ExponentialBuckets(0.001, 2.5, 11),
}, []string{"method", "route", "status"})

// outcome is the labels of one series of requestSeconds.
type outcome struct {
	method, route string
	status        int
}

// requestTimes remembers each series, because Prometheus takes longer to find one than to count in it.
type requestTimes struct {
	mu     sync.RWMutex
	series map[outcome]prometheus.Observer
}

func newRequestTimes() *requestTimes { return &requestTimes{series: map[outcome]prometheus.Observer{}} }

func (t *requestTimes) of(o outcome) prometheus.Observer {
	t.mu.RLock()
	series, known := t.series[o]
	t.mu.RUnlock()
	if !known {
		series = requestSeconds.WithLabelValues(o.method, o.route, strconv.Itoa(o.status))
		t.mu.Lock()
		defer t.mu.Unlock()
		t.series[o] = series
	}
	return series
}
