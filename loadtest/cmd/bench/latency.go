package main

import (
	"context"
	"fmt"
	"time"
)

// mostAtHalf is the target for p99 at half of saturation, in medians of a lone request.
const mostAtHalf = 15.0

// curve is the shares of saturation, in percent, at which latency is measured.
var curve = []int{10, 25, 50, 75, 90}

// latency measures transfers that arrive on a fixed schedule, at several shares of the rate that the bank can carry.
func (r rig) latency(ctx context.Context) ([]verdict, error) {
	load := r.payments(spread)
	if _, err := r.saturate(ctx, load, r.Duration/3); err != nil { // so that the service has seen the tokens
		return nil, err
	}
	var atHalf []float64
	for round := range r.Rounds {
		full, err := r.saturate(ctx, load, r.Duration)
		if err != nil {
			return nil, err
		}
		if _, err := r.awaitSeals(ctx); err != nil { // or sealing would slow the lone requests
			return nil, err
		}
		alone, err := r.saturate(ctx, load.over(1), r.Duration/3)
		if err != nil {
			return nil, err
		}
		lone := alone.served.percentile(50)
		fmt.Printf("\nRound %d: saturation is %.0f a second, and a lone request's median %s\n%6s %10s %8s %8s %8s %14s\n",
			round+1, full.perSecond, lone.Round(10*time.Microsecond), "share", "a second", "p50", "p90", "p99", "p99, in lone")
		for _, percent := range curve {
			p99, err := r.latencyAt(ctx, load, percent, full.perSecond, lone)
			if err != nil {
				return nil, err
			}
			if percent == 50 {
				atHalf = append(atHalf, p99)
			}
		}
	}
	return []verdict{atMost("p99 at half of saturation, against a lone request's median", median(atHalf), mostAtHalf, "x")}, nil
}

// latencyAt prints one point of the curve, and returns its p99 in medians of a lone request.
func (r rig) latencyAt(ctx context.Context, l load, percent int, saturation float64, lone time.Duration) (float64, error) {
	perSecond := saturation * float64(percent) / 100
	got, err := r.post(ctx, func() *answers { return l.arrive(ctx, perSecond, r.Duration) })
	if err != nil {
		return 0, err
	}
	if got.unserved() > 0 {
		return 0, fmt.Errorf("at %d%% of saturation, %d transfers were not answered 201", percent, got.unserved())
	}
	at := func(p int) time.Duration { return got.served.percentile(p).Round(100 * time.Microsecond) }
	ratio := got.served.percentile(99).Seconds() / lone.Seconds()
	fmt.Printf("%5d%% %10.0f %8s %8s %8s %14.1f\n", percent, perSecond, at(50), at(90), at(99), ratio)
	return ratio, nil
}
