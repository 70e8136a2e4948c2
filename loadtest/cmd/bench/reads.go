package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// The targets.
const (
	leastReads     = 0.8  // times pgbench -S
	leastProjected = 0.99 // of them from Redis
)

// reads measures pgbench's one-row SELECT and balance reads, turn about.
func (r rig) reads(ctx context.Context) ([]verdict, error) {
	r.balances().saturate(ctx, r.Duration/3) // so that the service has seen the tokens
	if _, err := r.awaitSeals(ctx); err != nil {
		return nil, err
	}
	cpu := newMeter(r.bank)
	var ratios, projected []float64
	fmt.Printf(header, "round", "", "a second", "ratio", "p50", "p99", "not served")
	for round := range r.Rounds {
		selects, err := r.baseline.selects(ctx, r.Duration)
		if err != nil {
			return nil, err
		}
		fmt.Printf("%5d  %-12s %10.0f\n", round+1, "pgbench -S", selects)
		stopMeter, started := cpu.start(), time.Now()
		got := r.balances().saturate(ctx, r.Duration)
		perSecond := float64(len(got.served)) / time.Since(started).Seconds()
		if len(got.served) == 0 {
			return nil, fmt.Errorf("none of %d reads was answered 200", got.unserved())
		}
		stopMeter(len(got.served))
		ratios, projected = append(ratios, perSecond/selects), append(projected, got.projectedShare())
		printRow("", "balances", perSecond, perSecond/selects, got)
	}
	cpu.report("balances")
	return []verdict{
		atLeast("Balance reads, against pgbench -S", median(ratios), leastReads, "x"),
		atLeast("Reads from the projection, in the worst round", 100*slices.Min(projected), 100*leastProjected, "%"),
	}, nil
}
