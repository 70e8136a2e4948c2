package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

// verification times routine verification of the same number of new transfers, before and after history has grown tenfold.
func (r rig) verification(ctx context.Context) ([]verdict, error) {
	before, history, err := r.timeRoutine(ctx)
	if err != nil {
		return nil, err
	}
	for stored := history; stored < 10*history; {
		sent, err := r.saturate(ctx, r.payments(spread), r.Duration)
		if err != nil {
			return nil, err
		}
		stored += sent.posted
	}
	after, _, err := r.timeRoutine(ctx)
	return []verdict{atMost("Routine verification at ten times the history", after/before, 1.5, "x")}, err
}

// timeRoutine returns the median time for each new transfer, with the job's rests, and how many transfers are stored afterwards.
func (r rig) timeRoutine(ctx context.Context) (micros float64, stored int, err error) {
	if _, err := r.awaitRoutine(ctx); err != nil {
		return 0, 0, err
	}
	cpu := newMeter(r.bank)
	var times []float64
	for range r.Rounds {
		sent, err := r.post(ctx, func() *answers { return r.payments(spread).arrive(ctx, peakTransfers/4, r.Duration) })
		if err == nil {
			_, err = r.awaitSeals(ctx)
		}
		if err != nil {
			return 0, 0, err
		}
		stopMeter := cpu.start()
		took, err := r.awaitRoutine(ctx)
		if err != nil {
			return 0, 0, err
		}
		stopMeter(sent.posted)
		times = append(times, float64(took.Microseconds())/float64(sent.posted))
	}
	err = r.ledger.QueryRow(ctx, `UPDATE jobs SET enabled = true WHERE name = 'verify_new' RETURNING (SELECT count(*) FROM transfers)`).Scan(&stored)
	cpu.report("verifying")
	fmt.Printf("With %d transfers stored, routine verification takes %.0f µs for each new one, of which it rests seven eighths\n", stored, median(times))
	return median(times), stored, err
}

// awaitRoutine has every entry sealed and verified, and returns how long the job ran. It leaves the job off.
func (r rig) awaitRoutine(ctx context.Context) (ran time.Duration, err error) {
	if _, err := r.awaitSeals(ctx); err != nil {
		return 0, err
	}
	if _, err := r.ledger.Exec(ctx, `UPDATE jobs SET enabled = false WHERE name = 'verify_new'`); err != nil {
		return 0, err
	}
	for looked := time.Now(); wait.For(ctx, 20*time.Millisecond); {
		var running, asked, done bool
		var failure string
		if err := r.ledger.QueryRow(ctx, `
			SELECT lease_until IS NOT NULL, once_after_fence IS NOT NULL,
			       ((p -> 'last' ->> 'to')::xid8 > (SELECT max(written_by) FROM ledger_entries)) IS TRUE, last_error || coalesce(p ->> 'findings', '')
			FROM jobs, routine_verification, CAST(nullif(progress, '') AS json) p WHERE name = 'verify_new'`).Scan(&running, &asked, &done, &failure); err != nil {
			return 0, err
		}
		switch {
		case failure != "":
			return 0, errors.New("routine verification: " + failure)
		case running:
			ran += time.Since(looked)
		case done:
			return ran, nil
		case !asked:
			if _, err := r.ledger.Exec(ctx, `UPDATE jobs SET due_at = now(), once_after_fence = fence WHERE name = 'verify_new'`); err != nil {
				return 0, err
			}
		}
		looked = time.Now()
	}
	return 0, ctx.Err()
}
