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
	checkBudget = 2 * time.Second // the same as /readyz allows

	// A failure is logged once logAfter checks in a row have failed, which takes longer than a
	// start-up or a lost connection. It is logged again every logEvery checks, since the reason may change.
	logAfter = 5
	logEvery = 60
)

var isReady = promauto.NewGauge(prometheus.GaugeOpts{
	Name: "wonjang_ready", Help: "1 while the process's own check of its readiness passes.",
})

// Require adds a condition of readiness, which is checked after those added before it.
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
			if failures >= logAfter {
				p.log.InfoContext(ctx, "the service is ready again")
			}
			failures = 0
			isReady.Set(1)
			continue
		}
		isReady.Set(0)
		if failures++; failures%logEvery == logAfter && ctx.Err() == nil {
			p.log.ErrorContext(ctx, "the service is not ready", "error", err)
		}
	}
	return nil
}
