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
func (r rig) isolation(ctx context.Context) (verdict, error) {
	fmt.Printf("\n%5s %24s %24s %6s\n", "round", "same-bank p99, all well", "with one bank hanging", "ratio")
	var ratios []float64
	for round := range r.Rounds {
		usual, err := r.steadyP99(ctx, "normal")
		if err != nil {
			return verdict{}, err
		}
		hanging, err := r.steadyP99(ctx, "hang")
		if err != nil {
			return verdict{}, err
		}
		ratios = append(ratios, hanging.Seconds()/usual.Seconds())
		fmt.Printf("%5d %24s %24s %6.2f\n", round+1, usual.Round(100*time.Microsecond), hanging.Round(100*time.Microsecond), ratios[round])
	}
	slowdown := median(ratios)
	return verdict{
		fmt.Sprintf("Same-bank p99 with one bank hanging: %.2f x its usual value (target %.0f or less)", slowdown, mostSlowdown), slowdown <= mostSlowdown,
	}, nil
}

func (r rig) steadyP99(ctx context.Context, mode string) (time.Duration, error) {
	if err := r.bank.SetBankMode(ctx, hangingBank, mode); err != nil {
		return 0, err
	}
	var sameBank, healthy *answers
	var traffic sync.WaitGroup
	traffic.Go(func() { sameBank = r.load.arrive(ctx, sameBankRate, r.Duration) })
	traffic.Go(func() { healthy = r.load.to(healthyBank).arrive(ctx, healthyBankRate, r.Duration) })
	traffic.Go(func() { r.load.to(hangingBank).arrive(ctx, hangingBankRate, r.Duration) })
	traffic.Wait()
	if sameBank.refused+healthy.refused > 0 {
		return 0, fmt.Errorf("with bank %s in mode %s, %d same-bank transfers and %d to bank %s were not answered 201",
			hangingBank, mode, sameBank.refused, healthy.refused, healthyBank)
	}
	if err := r.bank.SetBankMode(ctx, hangingBank, "normal"); err != nil {
		return 0, err
	}
	return sameBank.percentile(99), awaitQuiet(ctx, r.ledger)
}

// recovery measures how long a backlog of UNKNOWN transfers outlasts its cause.
func (r rig) recovery(ctx context.Context) (verdict, error) {
	if err := backlog.Strand(ctx, r.bank, r.ledger, r.load.customers); err != nil {
		return verdict{}, err
	}
	took, err := backlog.Drain(ctx, r.bank, r.ledger)
	return verdict{
		fmt.Sprintf("%d UNKNOWN transfers resolved in %.1f s of the network answering (target %s or less)", backlog.Size, took.Seconds(), longestDrain),
		took <= longestDrain,
	}, err
}
