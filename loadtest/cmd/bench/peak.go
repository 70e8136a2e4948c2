package main

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// The design peak, a second, and what it takes to have held it.
const (
	peakTransfers, peakReads     = 2315, 13900
	slowestTransfer, slowestRead = 250 * time.Millisecond, 50 * time.Millisecond
)

// peak finds the highest share of the peak that is held in most rounds, in steps of a tenth.
func (r rig) peak(ctx context.Context) ([]verdict, error) {
	r.balances().saturate(ctx, r.Duration/3) // so that the services have seen the tokens
	if _, err := r.saturate(ctx, r.payments(spread), r.Duration/3); err != nil {
		return nil, err
	}
	fmt.Printf("\n%6s %14s %10s %12s %10s\n", "share", "transfer p99", "read p99", "from Redis", "not served")
	percent := 100
	var cpu *meter
	for ; percent > 0; percent -= 10 {
		rounds := map[bool]int{}
		cpu = newMeter(r.bank)
		for max(rounds[true], rounds[false]) <= r.Rounds/2 {
			held, err := r.holds(ctx, float64(percent)/100, cpu)
			if err != nil {
				return nil, err
			}
			rounds[held]++
		}
		if rounds[true] > rounds[false] {
			break
		}
	}
	cpu.report("that share")
	return []verdict{atLeast("Share of the peak held, both kinds at once", float64(percent), 100, "%")}, nil
}

func (r rig) holds(ctx context.Context, share float64, cpu *meter) (bool, error) {
	stopMeter := cpu.start()
	var reading sync.WaitGroup
	var reads *answers
	reading.Go(func() { reads = r.balances().arrive(ctx, share*peakReads, r.Duration) })
	transfers, err := r.post(ctx, func() *answers { return r.payments(spread).arrive(ctx, share*peakTransfers, r.Duration) })
	if reading.Wait(); err != nil {
		return false, err
	}
	stopMeter(transfers.posted + len(reads.served))
	transferP99, readP99, unserved := transfers.served.percentile(99), reads.served.percentile(99), transfers.unserved()+reads.unserved()
	fmt.Printf("%5.0f%% %14s %10s %11.2f%% %10d\n", 100*share, transferP99.Round(time.Millisecond), readP99.Round(time.Millisecond), 100*reads.projectedShare(), unserved)
	return transferP99 < slowestTransfer && readP99 < slowestRead && reads.projectedShare() >= leastProjected && unserved == 0, nil
}
