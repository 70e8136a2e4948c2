package main

import (
	"context"
	"fmt"
	"time"
)

// leastRatio is the target of same-bank transfers a second, as a multiple of TPC-B.
const leastRatio = 1.5

// transfers measures TPC-B, same-bank transfers and interbank ones, turn about.
func (r rig) transfers(ctx context.Context) (verdict, error) {
	baseline, err := newPgbench(ctx, r.bank)
	if err != nil {
		return verdict{}, err
	}
	kinds := []struct {
		name   string
		load   load
		cpu    *cpuMeter
		ratios []float64
	}{{"same-bank", r.load, newCPUMeter(r.bank), nil}, {"interbank", r.load.to("088"), newCPUMeter(r.bank), nil}}

	fmt.Printf("\n%5s  %-9s %10s %8s %8s %8s %8s\n", "round", "", "a second", "x TPC-B", "p50", "p99", "not 201")
	for round := range r.Rounds {
		tpcb, err := baseline.tpcb(ctx, r.Duration)
		if err != nil {
			return verdict{}, err
		}
		fmt.Printf("%5d  %-9s %10.0f\n", round+1, "TPC-B", tpcb)
		for i, kind := range kinds {
			stopMeter := kind.cpu.start()
			result, err := kind.load.measure(ctx, r.ledger, r.Duration)
			if err != nil {
				return verdict{}, err
			}
			stopMeter(result.posted)
			kinds[i].ratios = append(kinds[i].ratios, result.perSecond/tpcb)
			fmt.Printf("%5s  %-9s %10.0f %8.2f %8s %8s %8d\n", "", kind.name, result.perSecond, result.perSecond/tpcb,
				result.p50.Round(time.Millisecond), result.p99.Round(time.Millisecond), result.refused)
		}
	}
	for _, kind := range kinds {
		fmt.Printf("CPU for each %s transfer: %s\n", kind.name, kind.cpu)
	}
	sameBank := median(kinds[0].ratios)
	return verdict{
		fmt.Sprintf("Same-bank transfers: %.2f x TPC-B (target %.1f or more); interbank: %.2f x", sameBank, leastRatio, median(kinds[1].ratios)),
		sameBank >= leastRatio,
	}, nil
}
