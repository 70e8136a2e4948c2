package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// leastUnderSnapshot is the target of speed while an old snapshot is open, against the usual speed.
const leastUnderSnapshot = 0.6

// snapshot measures transfers while a transaction keeps its snapshot, as pg_dump does. No row's old
// versions can be removed meanwhile, and a look-up has to pass over them all.
func (r rig) snapshot(ctx context.Context) (verdicts []verdict, err error) {
	if _, err := r.saturate(ctx, r.payments(spread), r.Duration/3); err != nil { // so that the service has seen the tokens
		return nil, err
	}
	fmt.Printf(header, "", "", "a second", "ratio", "p50", "p99", "not served")
	for _, k := range []*kind{
		newKind(r, "spread", r.payments(spread)), newKind(r, "into one", r.payments(into(r.hot))), newKind(r, "out of one", r.payments(outOf(r.hot))),
	} {
		before, err := r.usualSpeed(ctx, k.load)
		if err != nil {
			return nil, err
		}
		held, err := r.underSnapshot(ctx, k, before)
		if err != nil {
			return nil, err
		}
		after, err := r.usualSpeed(ctx, k.load)
		if err != nil {
			return nil, err
		}
		k.cpu.report(k.name)
		name := fmt.Sprintf("After %d transfers under one snapshot, %s, against the usual", r.Held, k.name)
		verdicts = append(verdicts, atLeast(name, held/max(before, after), leastUnderSnapshot, "x")) // a slow moment must not flatter it
	}
	return verdicts, nil
}

// usualSpeed first clears away what an earlier snapshot has kept.
func (r rig) usualSpeed(ctx context.Context, payments load) (perSecond float64, err error) {
	if _, err := r.ledger.Exec(ctx, `VACUUM accounts, customers, address_velocity, outbox_events`); err != nil {
		return 0, err
	}
	usual, err := r.saturate(ctx, payments, r.Duration)
	if err == nil {
		printRow("", "usually", usual.perSecond, 1, usual.answers)
	}
	return usual.perSecond, err
}

// underSnapshot opens a snapshot, sends the transfers that it is to be held for, and returns the speed from then on.
func (r rig) underSnapshot(ctx context.Context, k *kind, usual float64) (perSecond float64, err error) {
	dump, err := pgx.Connect(ctx, r.bank.OwnerURL())
	if err != nil {
		return 0, err
	}
	defer dump.Close(ctx)
	if _, err := dump.Exec(ctx, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT FROM accounts LIMIT 1`); err != nil {
		return 0, err
	}
	if err := r.sendAtLeast(ctx, k.load, r.Held); err != nil {
		return 0, err
	}
	if perSecond, err = r.measureKind(ctx, k, usual); err != nil {
		return 0, err
	}
	if _, err := r.profile(ctx, k.load); err != nil {
		return 0, err
	}
	_, err = dump.Exec(ctx, `COMMIT`) // which fails if the snapshot was lost on the way
	return perSecond, err
}

// sendAtLeast sends a number of transfers, and few more.
func (r rig) sendAtLeast(ctx context.Context, payments load, count int) error {
	const shortest, longest = 200 * time.Millisecond, time.Minute
	for turn := shortest; count > 0; {
		sent, err := r.saturate(ctx, payments, turn)
		if err != nil {
			return err
		}
		count -= sent.posted
		turn = min(shortest+time.Duration(0.9*float64(count)/sent.perSecond*float64(time.Second)), longest)
	}
	return nil
}
