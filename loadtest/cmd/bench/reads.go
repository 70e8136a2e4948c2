package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// The targets.
const (
	leastReads         = 1.0  // times pgbench -S
	leastNewTokenReads = 0.7  // likewise, with one token in three new
	leastProjected     = 0.99 // of them from Redis
)

// readKind is one way of reading balances, and what it has measured.
type readKind struct {
	name              string
	cpu               *meter
	ratios, projected []float64
}

// reads measures pgbench's one-row SELECT, balance reads, and those with new tokens, turn about.
func (r rig) reads(ctx context.Context) ([]verdict, error) {
	if _, err := r.awaitSeals(ctx); err != nil {
		return nil, err
	}
	known, fresh := readKind{name: "balances", cpu: newMeter(r.bank)}, readKind{name: "new tokens", cpu: newMeter(r.bank)}
	fmt.Printf(header, "round", "", "a second", "ratio", "p50", "p99", "not served")
	for round := range r.Rounds {
		r.balances().saturate(ctx, r.Duration/5) // so that the service has seen the usual tokens, which new ones push out of its memory
		selects, err := r.baseline.selects(ctx, r.Duration)
		if err != nil {
			return nil, err
		}
		fmt.Printf("%5d  %-12s %10.0f\n", round+1, "pgbench -S", selects)
		perSecond, err := r.measureReads(ctx, &known, r.balances(), selects)
		if err != nil {
			return nil, err
		}
		tokens, err := r.signNewTokens(ctx, 1.3*perSecond*r.Duration.Seconds())
		if err != nil {
			return nil, err
		}
		if _, err := r.measureReads(ctx, &fresh, tokens.balances(), selects); err != nil {
			return nil, err
		}
		if err := tokens.check(); err != nil {
			return nil, err
		}
	}
	known.cpu.report(known.name)
	fresh.cpu.report(fresh.name)
	return []verdict{
		atLeast("Balance reads, against pgbench -S", median(known.ratios), leastReads, "x"),
		atLeast("With one token in three new, against pgbench -S", median(fresh.ratios), leastNewTokenReads, "x"),
		atLeast("Reads from the projection, in the worst round", 100*slices.Min(slices.Concat(known.projected, fresh.projected)), 100*leastProjected, "%"),
	}, nil
}

func (r rig) measureReads(ctx context.Context, k *readKind, l load, against float64) (perSecond float64, err error) {
	stopMeter, started := k.cpu.start(), time.Now()
	got := l.over(r.Connections).saturate(ctx, r.Duration)
	perSecond = float64(len(got.served)) / time.Since(started).Seconds()
	if len(got.served) == 0 {
		return 0, fmt.Errorf("none of %d reads was answered 200", got.unserved())
	}
	stopMeter(len(got.served))
	k.ratios, k.projected = append(k.ratios, perSecond/against), append(k.projected, got.projectedShare())
	printRow("", k.name, perSecond, perSecond/against, got)
	return perSecond, nil
}
