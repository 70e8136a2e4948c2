package main

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

// maxInFlight is above what a service queues, so that it is the service which refuses an overload.
const maxInFlight = 8192

// load is a stream of one kind of request. It shares the machine with the bank,
// so it uses the lightest client at hand.
type load struct {
	client      *fasthttp.HostClient
	connections int
	prepare     func(*fasthttp.Request)
	success     int // the status that counts
}

func newClient(address string) *fasthttp.HostClient {
	return &fasthttp.HostClient{
		Addr: address, MaxConns: maxInFlight, ReadTimeout: 15 * time.Second, MaxIdleConnDuration: time.Minute,
		ReadBufferSize: 2048, WriteBufferSize: 2048, DisablePathNormalizing: true, NoDefaultUserAgentHeader: true,
	}
}

// answers is how a load was answered.
type answers struct {
	mu        sync.Mutex
	served    latencies
	projected int       // balances that came from Redis
	refused   latencies // with 429 or 503
	failed    int       // any other way, or never sent
}

type latencies []time.Duration

func (l latencies) percentile(p int) time.Duration {
	if len(l) == 0 {
		return 0
	}
	slices.Sort(l)
	return l[len(l)*p/100]
}

func (a *answers) unserved() int { return len(a.refused) + a.failed }

func (a *answers) projectedShare() float64 { return float64(a.projected) / float64(len(a.served)) }

var fromProjection = []byte(`"source":"projection"`)

func (l load) sendOne(due time.Time, got *answers) {
	request, reply := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(request)
	defer fasthttp.ReleaseResponse(reply)
	l.prepare(request)
	request.SetHost(l.client.Addr)
	err := l.client.Do(request, reply)
	got.mu.Lock()
	defer got.mu.Unlock()
	switch status := reply.StatusCode(); {
	case err == nil && status == l.success:
		if got.served = append(got.served, time.Since(due)); bytes.Contains(reply.Body(), fromProjection) {
			got.projected++
		}
	case err == nil && (status == fasthttp.StatusTooManyRequests || status == fasthttp.StatusServiceUnavailable):
		got.refused = append(got.refused, time.Since(due))
	default:
		got.failed++
	}
}

// arrive sends at a steady rate, however slowly it is answered. A latency runs
// from when the request was due, so falling behind cannot hide it.
func (l load) arrive(ctx context.Context, perSecond float64, duration time.Duration) *answers {
	var got answers
	var senders sync.WaitGroup
	idle, started, dropped := make(chan time.Time), 0, 0
	for due, end := time.Now(), time.Now().Add(duration); due.Before(end) && ctx.Err() == nil; due = due.Add(time.Duration(float64(time.Second) / perSecond)) {
		if early := time.Until(due); early > 0 {
			time.Sleep(max(early, time.Millisecond))
		}
		select {
		case idle <- due:
		default:
			if started == maxInFlight {
				dropped++
				continue
			}
			started++
			senders.Go(func() {
				for next, more := due, true; more; next, more = <-idle {
					l.sendOne(next, &got)
				}
			})
		}
	}
	close(idle)
	senders.Wait()
	got.failed += dropped
	return &got
}

// saturate sends on each connection as soon as its last request is answered.
func (l load) saturate(ctx context.Context, duration time.Duration) *answers {
	ctx, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	var got answers
	var senders sync.WaitGroup
	for range l.connections {
		senders.Go(func() {
			for ctx.Err() == nil {
				l.sendOne(time.Now(), &got)
			}
		})
	}
	senders.Wait()
	return &got
}
