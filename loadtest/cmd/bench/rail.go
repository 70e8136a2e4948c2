package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wonjang/wonjang/loadtest/internal/backlog"
)

// The targets.
const (
	mostSlowdown = 2.0
	longestDrain = 10 * time.Second
)

// The steady traffic of the isolation measure, in transfers a second.
const (
	sameBankRate    = 500
	healthyBankRate = 100
	hangingBankRate = 200

	healthyBank, hangingBank = "088", "020"
)

// isolation measures same-bank p99 under the same traffic, with one bank well and then hanging.
func (r rig) isolation(ctx context.Context) ([]verdict, error) {
	fmt.Printf("\n%5s %24s %24s %6s\n", "round", "same-bank p99, all well", "with one bank hanging", "ratio")
	var ratios []float64
	for round := range r.Rounds {
		usual, err := r.steadyP99(ctx, "normal")
		if err != nil {
			return nil, err
		}
		hanging, err := r.steadyP99(ctx, "hang")
		if err != nil {
			return nil, err
		}
		ratios = append(ratios, hanging.Seconds()/usual.Seconds())
		fmt.Printf("%5d %24s %24s %6.2f\n", round+1, usual.Round(100*time.Microsecond), hanging.Round(100*time.Microsecond), ratios[round])
	}
	return []verdict{atMost("Same-bank p99 with one bank hanging, against its usual value", median(ratios), mostSlowdown, "x")}, nil
}

func (r rig) steadyP99(ctx context.Context, mode string) (time.Duration, error) {
	if err := r.bank.SetBankMode(ctx, hangingBank, mode); err != nil {
		return 0, err
	}
	var sameBank, healthy *answers
	var traffic sync.WaitGroup
	traffic.Go(func() { sameBank = r.payments(spread).arrive(ctx, sameBankRate, r.Duration) })
	traffic.Go(func() { healthy = r.payments(toBank(healthyBank)).arrive(ctx, healthyBankRate, r.Duration) })
	traffic.Go(func() { r.payments(toBank(hangingBank)).over(maxConnections).arrive(ctx, hangingBankRate, r.Duration) })
	traffic.Wait()
	if sameBank.unserved()+healthy.unserved() > 0 {
		return 0, fmt.Errorf("with bank %s in mode %s, %d same-bank transfers and %d to bank %s were not answered 201",
			hangingBank, mode, sameBank.unserved(), healthy.unserved(), healthyBank)
	}
	if err := r.bank.SetBankMode(ctx, hangingBank, "normal"); err != nil {
		return 0, err
	}
	return sameBank.served.percentile(99), r.awaitQuiet(ctx)
}

// recovery measures how long a backlog of UNKNOWN transfers outlasts its cause.
func (r rig) recovery(ctx context.Context) ([]verdict, error) {
	if err := backlog.Strand(ctx, r.bank, r.ledger, r.customers); err != nil {
		return nil, err
	}
	took, err := backlog.Drain(ctx, r.bank, r.ledger)
	return []verdict{atMost(fmt.Sprintf("Time to resolve %d UNKNOWN transfers", backlog.Size), took.Seconds(), longestDrain.Seconds(), "s")}, err
}
