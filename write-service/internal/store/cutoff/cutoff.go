// Package cutoff keeps the time up to which the ledger is final, a moment behind the present.
//
// A batch locks its accounts, then reads the announced cut-off and the clock, and dates its
// transactions after both. So once a time is announced, only a batch that already holds a lock on
// accounts can still post at or before it. When those have ended, the cut-off has reached that time.
// No batch waits for any of this.
package cutoff

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/past"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	advanceEvery  = 200 * time.Millisecond
	advanceBudget = 10 * time.Second
	pollEvery     = 50 * time.Millisecond
)

// Await returns once the ledger is final up to a time, which a request gave in a field.
func Await(ctx context.Context, pool *pgxpool.Pool, field string, at time.Time) error {
	return past.Await(ctx, field, at, func() (time.Time, error) { return queries.On(pool).GetCutoff(ctx) })
}

// Keeper advances the cut-off. Any number may run at once.
type Keeper struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
}

// Run works until ctx ends.
func (k Keeper) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(k.Log, "advancing the ledger's cut-off")
	for wait.For(ctx, advanceEvery) {
		outage.Note(ctx, k.Advance(ctx))
	}
	return nil
}

// Advance takes the cut-off to the present, unless another keeper has just begun to.
func (k Keeper) Advance(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, advanceBudget)
	defer cancel()
	now, err := clock.Trusted()
	if err != nil {
		return err
	}
	announced, err := queries.On(k.Pool).AnnounceCutoff(ctx, queries.AnnounceCutoffParams{TrustedNow: now, Rest: advanceEvery * 3 / 4, MaxLead: past.MaxLead})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := k.awaitLockers(ctx); err != nil {
		return err
	}
	return queries.On(k.Pool).ReachCutoff(ctx, announced)
}

// awaitLockers returns when every transaction that holds a lock on accounts now has ended.
func (k Keeper) awaitLockers(ctx context.Context) error {
	open, err := queries.On(k.Pool).ListAccountLockers(ctx)
	for err == nil && len(open) > 0 {
		if !wait.For(ctx, pollEvery) {
			return fmt.Errorf("the transactions %v of pg_locks have not ended: %w", open, ctx.Err())
		}
		var still []string
		still, err = queries.On(k.Pool).ListAccountLockers(ctx)
		open = slices.DeleteFunc(open, func(locker string) bool { return !slices.Contains(still, locker) })
	}
	return err
}
