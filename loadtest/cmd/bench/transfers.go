package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// The targets.
const (
	leastSpread    = 2.0  // times TPC-B
	leastHot       = 0.9  // times the spread figure
	leastInterbank = 0.35 // likewise
	mostBytes      = 1500 // stored for each same-bank transfer
)

const header = "\n%5s  %-12s %10s %8s %8s %8s %10s\n"

func printRow(round any, name string, perSecond, ratio float64, got *answers) {
	fmt.Printf("%5v  %-12s %10.0f %8.2f %8s %8s %10d\n", round, name, perSecond, ratio,
		got.served.percentile(50).Round(time.Millisecond), got.served.percentile(99).Round(time.Millisecond), got.unserved())
}

// kind is one way of sending transfers, and what it has measured.
type kind struct {
	name   string
	choose pairing
	cpu    *cpuMeter
	ratios []float64
	posted int64
	grown  map[string]int64 // bytes, by table
}

// transfers measures TPC-B, and then each kind of transfer, round after round.
func (r rig) transfers(ctx context.Context) ([]verdict, error) {
	kinds := []*kind{{name: "spread", choose: spread}, {name: "into one", choose: into(r.hot)}, {name: "out of one", choose: outOf(r.hot)}, {name: "interbank", choose: toBank("088")}}
	for _, k := range kinds {
		k.cpu, k.grown = newCPUMeter(r.bank), map[string]int64{}
	}
	fmt.Printf(header, "round", "", "a second", "ratio", "p50", "p99", "not served")
	for round := range r.Rounds {
		against, err := r.baseline.tpcb(ctx, r.Duration)
		if err != nil {
			return nil, err
		}
		fmt.Printf("%5d  %-12s %10.0f\n", round+1, "TPC-B", against)
		for i, k := range kinds {
			perSecond, err := r.measureKind(ctx, k, against)
			if err != nil {
				return nil, err
			}
			if i == 0 {
				against = perSecond
			}
		}
	}
	for _, k := range kinds {
		fmt.Printf("CPU for each transfer, %s: %s\n", k.name, k.cpu)
	}
	return []verdict{
		atLeast("Same-bank transfers, against TPC-B", median(kinds[0].ratios), leastSpread, "x"),
		atLeast("All into one account, against spread", median(kinds[1].ratios), leastHot, "x"),
		atLeast("All out of one account, against spread", median(kinds[2].ratios), leastHot, "x"),
		atLeast("Interbank transfers, against spread", median(kinds[3].ratios), leastInterbank, "x"),
		atMost("Stored for each same-bank transfer", kinds[0].bytesEach(), mostBytes, "B"),
	}, nil
}

// bytesEach prints what each table stores for a transfer, and returns the sum.
func (k *kind) bytesEach() (total float64) {
	fmt.Printf("Bytes for each transfer, %s:", k.name)
	for _, table := range slices.Sorted(maps.Keys(k.grown)) {
		each := float64(k.grown[table]) / float64(k.posted)
		if total += each; each >= 1 {
			fmt.Printf(" %s %.0f", table, each)
		}
	}
	fmt.Println()
	return total
}

func (r rig) measureKind(ctx context.Context, k *kind, against float64) (perSecond float64, err error) {
	before, err := r.storedBytes(ctx)
	if err != nil {
		return 0, err
	}
	stopMeter := k.cpu.start()
	got, err := r.saturate(ctx, r.payments(k.choose), r.Duration)
	if err != nil {
		return 0, err
	}
	stopMeter(got.posted)
	after, err := r.storedBytes(ctx)
	k.ratios, k.posted = append(k.ratios, got.perSecond/against), k.posted+int64(got.posted)
	for table, size := range after {
		k.grown[table] += size - before[table]
	}
	printRow("", k.name, got.perSecond, got.perSecond/against, got.answers)
	return got.perSecond, err
}
