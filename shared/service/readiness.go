package service

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	checkEvery  = time.Second
	checkBudget = 2 * time.Second // as /readyz has

	// complainAfter failed checks in a row outlast a start-up or a lost connection.
	complainAfter = 5
	complainEvery = 60 // checks, since the reason may have changed
)

var isReady = promauto.NewGauge(prometheus.GaugeOpts{
	Name: "wonjang_ready", Help: "1 while the process's own check of its readiness passes.",
})

// Require adds a condition of readiness, which is checked after those that there are.
// Add the most basic first, since the first to fail is the reason that is logged.
func (p *Process) Require(condition func(context.Context) error) {
	earlier := p.ready
	p.ready = func(ctx context.Context) error {
		if err := earlier(ctx); err != nil {
			return err
		}
		return condition(ctx)
	}
}

// reportReadiness logs why the process is not ready, which a probe is never told, and
// keeps a gauge of it, whether or not anything probes.
func (p *Process) reportReadiness(ctx context.Context) error {
	for failures := 0; ctx.Err() == nil; wait.For(ctx, checkEvery) {
		check, cancel := context.WithTimeout(ctx, checkBudget)
		err := p.ready(check)
		cancel()
		if err == nil {
			if failures >= complainAfter {
				p.log.InfoContext(ctx, "the service is ready again")
			}
			failures = 0
			isReady.Set(1)
			continue
		}
		isReady.Set(0)
		if failures++; failures%complainEvery == complainAfter && ctx.Err() == nil {
			p.log.ErrorContext(ctx, "the service is not ready", "error", err)
		}
	}
	return nil
}
