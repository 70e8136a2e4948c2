package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// result is a run of transfers, as the ledger has it.
type result struct {
	*answers
	posted    int
	perSecond float64
}

// post runs a load of transfers, and counts those that the ledger then has POSTED.
func (r rig) post(ctx context.Context, run func() *answers) (result, error) {
	got := run()
	started := got.started
	// The clock runs until the relay has caught up, so that no work is left for the next turn.
	if err := r.awaitQuiet(ctx); err != nil {
		return result{}, err
	}
	elapsed := time.Since(started)
	var posted int
	// A transfer's id starts with its time in milliseconds, so this reads no older ones.
	if err := r.ledger.QueryRow(ctx, `SELECT count(*) FROM transfers WHERE id >= $1::uuid AND created_at >= $2 AND status = 'POSTED'`,
		fmt.Sprintf("%012x%020d", started.UnixMilli(), 0), started).Scan(&posted); err != nil {
		return result{}, err
	}
	if created := len(got.served); created == 0 || posted < created || posted > created+got.unserved() {
		return result{}, fmt.Errorf("%d requests were answered 201 and %d were not, and the ledger has %d transfers", created, got.unserved(), posted)
	}
	return result{got, posted, float64(posted) / elapsed.Seconds()}, nil
}

func (r rig) saturate(ctx context.Context, l load, duration time.Duration) (result, error) {
	return r.post(ctx, func() *answers { return l.saturate(ctx, duration) })
}

// awaitQuiet waits until no transfer is open, and every event is published.
func (r rig) awaitQuiet(ctx context.Context) error {
	for range 3000 {
		var pending bool
		err := r.ledger.QueryRow(ctx, `SELECT EXISTS (SELECT FROM outbox_events) OR EXISTS (SELECT FROM agenda)`).Scan(&pending)
		if err != nil || !pending {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return errors.New("after a minute, transfers are still open or the outbox is not empty")
}
