package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

// The design peak, a second, and what it takes to have held it.
const (
	peakTransfers, peakReads     = 2315, 13900
	slowestTransfer, slowestRead = 250 * time.Millisecond, 50 * time.Millisecond
	lastNotification             = 2 * time.Second // after the last transfer

	leastRealPeak = 70 // percent
)

// mix is the traffic of one round of a peak.
type mix struct {
	transfers, reads load
	// settle waits for what the round has left to do, and reports whether that was little enough.
	settle func() (bool, error)
}

// peak offers same-bank transfers and reads, with tokens that the services have seen.
func (r rig) peak(ctx context.Context) ([]verdict, error) {
	percent, err := r.highestShare(ctx, func(float64) (mix, error) {
		return mix{r.payments(spread), r.balances(), func() (bool, error) { return true, nil }}, nil
	})
	return []verdict{atLeast("Share of the mixed peak held", float64(percent), 100, "%")}, err
}

// realPeak sends three transfers in ten to other banks, gives one request in three a new token, and delivers every notification.
func (r rig) realPeak(ctx context.Context) ([]verdict, error) {
	if err := r.notifyAll(ctx, 1); err != nil {
		return nil, err
	}
	percent, err := r.highestShare(ctx, func(share float64) (mix, error) {
		if err := r.awaitNotified(ctx); err != nil {
			return mix{}, err
		}
		tokens, err := r.signNewTokens(ctx, share*(peakReads+peakTransfers)*r.Duration.Seconds())
		if err != nil {
			return mix{}, err
		}
		return mix{r.payments(tokens.paying(threeInTenInterbank)), tokens.balances(), func() (bool, error) {
			ended := time.Now()
			err := r.awaitNotified(ctx)
			fmt.Printf(" %14s", time.Since(ended).Round(10*time.Millisecond))
			return time.Since(ended) < lastNotification, errors.Join(err, tokens.check())
		}}, nil
	})
	if err == nil {
		err = r.capNotifications(ctx)
	}
	return []verdict{atLeast("Share of the real peak held", float64(percent), leastRealPeak, "%")}, err
}

var otherBanks = []pairing{toBank(healthyBank), toBank(hangingBank), toBank(healthyBank)} // neither hangs here

func threeInTenInterbank(one, another *customer) (from, to *customer) {
	if tenth := rand.IntN(10); tenth < len(otherBanks) { //nolint:gosec // not a secret
		return otherBanks[tenth](one, another)
	}
	return spread(one, another)
}

// highestShare finds the highest share of the peak that is held in most rounds, in steps of a tenth.
func (r rig) highestShare(ctx context.Context, prepare func(share float64) (mix, error)) (percent int, err error) {
	r.balances().saturate(ctx, r.Duration/3) // so that the services have seen the tokens
	if _, err := r.post(ctx, func() *answers { return r.payments(spread).arrive(ctx, peakTransfers, r.Duration/3) }); err != nil {
		return 0, err
	}
	fmt.Printf("\n%6s %14s %10s %12s %10s %14s\n", "share", "transfer p99", "read p99", "from Redis", "not served", "last notified")
	var cpu *meter
	for percent = r.FirstShare; percent > 0; percent -= 10 {
		share, rounds := float64(percent)/100, map[bool]int{}
		cpu = newMeter(r.bank)
		for max(rounds[true], rounds[false]) <= r.Rounds/2 {
			traffic, err := prepare(share)
			if err != nil {
				return 0, err
			}
			held, err := r.holds(ctx, traffic, share, cpu)
			if err != nil {
				return 0, err
			}
			rounds[held]++
		}
		if rounds[true] > rounds[false] {
			break
		}
	}
	cpu.report("that share")
	return max(percent, 0), nil
}

func (r rig) holds(ctx context.Context, traffic mix, share float64, cpu *meter) (bool, error) {
	stopMeter := cpu.start()
	var reading sync.WaitGroup
	var reads *answers
	reading.Go(func() { reads = traffic.reads.arrive(ctx, share*peakReads, r.Duration) })
	transfers, err := r.post(ctx, func() *answers { return traffic.transfers.arrive(ctx, share*peakTransfers, r.Duration) })
	if reading.Wait(); err != nil {
		return false, err
	}
	stopMeter(transfers.posted + len(reads.served))
	transferP99, readP99, unserved := transfers.served.percentile(99), reads.served.percentile(99), transfers.unserved()+reads.unserved()
	fmt.Printf("%5.0f%% %14s %10s %11.2f%% %10d", 100*share, transferP99.Round(time.Millisecond), readP99.Round(time.Millisecond), 100*reads.projectedShare(), unserved)
	defer fmt.Println()
	settled, err := traffic.settle()
	return settled && transferP99 < slowestTransfer && readP99 < slowestRead && reads.projectedShare() >= leastProjected && unserved == 0, err
}
