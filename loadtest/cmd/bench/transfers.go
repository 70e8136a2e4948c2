package main

import (
	"context"
	"fmt"
	"time"
)

// The targets.
const (
	leastSpread    = 1.2 // times TPC-B, whose commits do not wait for the disk
	leastHot       = 0.9 // times the spread figure
	leastInterbank = 0.5 // likewise
)

const header = "\n%5s  %-12s %10s %8s %8s %8s %10s\n"

func printRow(round any, name string, perSecond, ratio float64, got *answers) {
	fmt.Printf("%5v  %-12s %10.0f %8.2f %8s %8s %10d\n", round, name, perSecond, ratio,
		got.served.percentile(50).Round(time.Millisecond), got.served.percentile(99).Round(time.Millisecond), got.unserved())
}

// kind is one way of sending transfers, and what it has measured.
type kind struct {
	name          string
	load          load
	cpu           *meter
	ratios, rates []float64
	posted        int64
}

func newKind(r rig, name string, l load) *kind {
	return &kind{name: name, load: l, cpu: newMeter(r.bank)}
}

// transfers measures each kind of transfer.
func (r rig) transfers(ctx context.Context) ([]verdict, error) {
	spread, intoOne := newKind(r, "spread", r.payments(spread)), newKind(r, "into one", r.payments(into(r.hot)))
	outOfOne := newKind(r, "out of one", r.payments(outOf(r.hot)))
	interbank := newKind(r, "interbank", r.interbank())
	if _, err := r.saturate(ctx, spread.load, r.Duration/3); err != nil { // so that the service has seen the tokens
		return nil, err
	}
	if err := r.alternate(ctx, spread, intoOne, outOfOne, interbank); err != nil {
		return nil, err
	}
	return []verdict{
		atLeast("Same-bank transfers, against TPC-B", median(spread.ratios), leastSpread, "x"),
		atLeast("All into one account, against spread", median(intoOne.ratios), leastHot, "x"),
		atLeast("All out of one account, against spread", median(outOfOne.ratios), leastHot, "x"),
		atLeast("Interbank transfers, against spread", median(interbank.ratios), leastInterbank, "x"),
	}, nil
}

// alternate measures TPC-B and then each kind, round after round. The first kind's
// ratio is to TPC-B, and the others' are to the first.
func (r rig) alternate(ctx context.Context, kinds ...*kind) error {
	fmt.Printf(header, "round", "", "a second", "ratio", "p50", "p99", "not served")
	for round := range r.Rounds {
		if _, err := r.awaitSeals(ctx); err != nil { // or sealing would slow the baseline
			return err
		}
		against, err := r.baseline.tpcb(ctx, r.Duration)
		if err != nil {
			return err
		}
		fmt.Printf("%5d  %-12s %10.0f\n", round+1, "TPC-B", against)
		for i, k := range kinds {
			perSecond, err := r.measureKind(ctx, k, against)
			if err != nil {
				return err
			}
			if i == 0 {
				against = perSecond
			}
		}
	}
	for _, k := range kinds {
		k.cpu.report(k.name)
	}
	return nil
}

func (r rig) measureKind(ctx context.Context, k *kind, against float64) (perSecond float64, err error) {
	stopMeter := k.cpu.start()
	got, err := r.saturate(ctx, k.load, r.Duration)
	if err != nil {
		return 0, err
	}
	stopMeter(got.posted)
	k.ratios, k.rates, k.posted = append(k.ratios, got.perSecond/against), append(k.rates, got.perSecond), k.posted+int64(got.posted)
	printRow("", k.name, got.perSecond, got.perSecond/against, got.answers)
	return got.perSecond, nil
}
