package cluster

import (
	"context"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	probeEvery  = 500 * time.Millisecond
	probeBudget = 3 * time.Second
)

// Balancer stands for the bank's load balancer, in front of one service.
type Balancer struct {
	sites []*Site

	mu    sync.Mutex
	ready map[*Site]readiness
}

// readiness lasts while a site is ready, and so do the connections that went there.
type readiness struct {
	ctx context.Context //nolint:containedctx // it is what is shared
	end context.CancelFunc
}

// NewBalancer returns a balancer that asks each serving site whether it is ready, until ctx ends.
func (c *Cluster) NewBalancer(ctx context.Context, probe func(context.Context, *Site) error) *Balancer {
	b := &Balancer{sites: c.Serving(), ready: map[*Site]readiness{}}
	for _, s := range b.sites {
		go func() {
			for failures := 0; wait.For(ctx, probeEvery); {
				probing, cancel := context.WithTimeout(ctx, probeBudget)
				if failures++; probe(probing, s) == nil {
					failures = 0
				}
				cancel()
				if failures != 1 { // it takes two in a row
					b.setReady(ctx, s, failures == 0)
				}
			}
		}()
	}
	return b
}

func (b *Balancer) setReady(ctx context.Context, s *Site, ready bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch r, was := b.ready[s]; {
	case ready && !was:
		r.ctx, r.end = context.WithCancel(ctx)
		b.ready[s] = r
	case was && !ready:
		r.end()
		delete(b.ready, s)
	}
}

// Serve passes each of a listener's connections to a port at a site that is ready, or at either if none is.
func (b *Balancer) Serve(ctx context.Context, listener net.Listener, port int) {
	forward(ctx, listener, func() (string, context.Context) {
		b.mu.Lock()
		defer b.mu.Unlock()
		order := rand.Perm(len(b.sites)) //nolint:gosec // it is no secret
		for _, i := range order {
			if r, ready := b.ready[b.sites[i]]; ready {
				return b.sites[i].Address(port), r.ctx
			}
		}
		brief, end := context.WithTimeout(ctx, 15*time.Second) // since nothing else would end it if that site is gone
		context.AfterFunc(brief, end)
		return b.sites[order[0]].Address(port), brief
	})
}

func forward(ctx context.Context, listener net.Listener, choose func() (address string, lasts context.Context)) {
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close()
			address, lasts := choose()
			server, err := (&net.Dialer{Timeout: probeBudget}).DialContext(lasts, "tcp", address)
			if err != nil {
				return
			}
			defer context.AfterFunc(lasts, func() { _ = server.Close() })()
			go func() {
				_, _ = io.Copy(server, client)
				_ = server.Close()
			}()
			_, _ = io.Copy(client, server)
		}()
	}
}
