package main

import (
	"context"
	"os/exec"
	"time"
)

// The crowd is customers who send nothing themselves, and whom batches and standing orders are for. Without
// it those would need the accounts of the few who do send, far more often than at any bank. Its numbers come after those of growth.
const firstOfCrowd = 100_000_001

// gatherCrowd opens the crowd's accounts, unless that has been done, and returns their numbers.
func (r rig) gatherCrowd(ctx context.Context) (numbers []string, err error) {
	for n := range r.Crowd {
		numbers = append(numbers, numberOf(firstOfCrowd+n))
	}
	var opened bool
	if err = r.ledger.QueryRow(ctx, `SELECT EXISTS (SELECT FROM accounts WHERE number = $1)`, numbers[0]).Scan(&opened); err == nil && !opened {
		err = r.openAccounts(ctx, firstOfCrowd, firstOfCrowd+r.Crowd-1)
	}
	return numbers, err
}

// usualP99 returns that of steady traffic with nothing beside it. It is the lowest of three
// tries, since a stall of the disk during one would flatter whatever is compared with it.
func (r rig) usualP99(ctx context.Context, l load) (lowest time.Duration, err error) {
	if _, err := r.awaitSeals(ctx); err != nil {
		return 0, err
	}
	for try := range 3 {
		usual, err := r.post(ctx, func() *answers { return l.arrive(ctx, sameBankRate, r.Duration/3) })
		if err != nil {
			return 0, err
		}
		if p99 := usual.served.percentile(99); try == 0 || p99 < lowest {
			lowest = p99
		}
	}
	return lowest, nil
}

// p99BesideALoop returns that of steady traffic while a process that touches nothing of the bank's keeps
// one core busy, as a batch does. It shows how much of a slowdown is the machine's, and counts towards no target.
func (r rig) p99BesideALoop(ctx context.Context, l load) (time.Duration, error) {
	looping, stop := context.WithTimeout(ctx, r.Duration)
	defer stop()
	loop := exec.CommandContext(looping, "sh", "-c", "while kill -0 $PPID; do :; done") // which also ends if the benchmark dies
	if err := loop.Start(); err != nil {
		return 0, err
	}
	beside, err := r.post(ctx, func() *answers { return l.arrive(ctx, sameBankRate, r.Duration) })
	_ = loop.Wait() // it has been killed
	if err != nil {
		return 0, err
	}
	return beside.served.percentile(99), nil
}
