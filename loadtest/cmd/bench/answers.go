package main

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

// answers is how a load was answered.
type answers struct {
	started time.Time // when the first request was due

	mu        sync.Mutex
	served    latencies
	projected int       // balances that came from Redis
	refused   latencies // with 429 or 503
	failed    int       // any other way, or never sent
}

var fromProjection = []byte(`"source":"projection"`)

// add takes one reply, or nil for none.
func (a *answers) add(reply *fasthttp.Response, success int, took time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case reply == nil:
		a.failed++
	case reply.StatusCode() == success:
		if a.served = append(a.served, took); bytes.Contains(reply.Body(), fromProjection) {
			a.projected++
		}
	case reply.StatusCode() == fasthttp.StatusTooManyRequests || reply.StatusCode() == fasthttp.StatusServiceUnavailable:
		a.refused = append(a.refused, took)
	default:
		a.failed++
	}
}

func (a *answers) unserved() int { return len(a.refused) + a.failed }

func (a *answers) projectedShare() float64 { return float64(a.projected) / float64(len(a.served)) }

type latencies []time.Duration

func (l latencies) percentile(p int) time.Duration {
	if len(l) == 0 {
		return 0
	}
	slices.Sort(l)
	return l[len(l)*p/100]
}
