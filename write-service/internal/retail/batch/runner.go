package batch

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	// turn is how long a runner stays with one batch, before the batch that has waited longest has its turn.
	turn = 500 * time.Millisecond
	// lease is how long other runners leave a batch alone. That only saves work, since Advance decides under locks.
	lease       = 3 * time.Second
	pollEvery   = 200 * time.Millisecond
	turnTimeout = 10 * time.Second
)

// Runner starts the lines of the batches that are waiting. Any number may run at once.
type Runner struct {
	*Service
	Working *pgxpool.Pool // for its reads and leases
	// Room counts some lines, or as many as the bank has room for now, and returns that number.
	Room func(ctx context.Context, wanted int) int
	Log  *slog.Logger
}

// Run works until ctx ends.
func (r Runner) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(r.Log, "starting the lines of batches")
	for ctx.Err() == nil {
		busy, err := r.takeTurn(context.WithoutCancel(ctx))
		outage.Note(ctx, err)
		if !busy || err != nil {
			select {
			case <-ctx.Done():
			case <-r.woken:
			case <-time.After(pollEvery):
			}
		}
	}
	return nil
}

// takeTurn works on one batch for a while, and reports whether to look for more work at once.
func (r Runner) takeTurn(ctx context.Context) (busy bool, err error) {
	now, err := clock.Trusted()
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	claimed, err := queries.On(r.Working).ClaimBatch(ctx, now, lease)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	batch, err := tables.FindBatch(ctx, r.Working, claimed)
	if err != nil {
		return false, err
	}
	hasRoom := true
	for began := time.Now(); batch.Waiting() && hasRoom && time.Since(began) < turn; {
		started := batch.Started
		if batch, hasRoom, err = r.advance(ctx, batch); err != nil {
			return false, err
		}
		if hasRoom && batch.Started == started {
			return true, nil // it has stopped, or the mode keeps it waiting, and its lease is the pause before the next try
		}
	}
	return hasRoom, queries.On(r.Working).EndBatchLease(ctx, now, batch.ID)
}

// advance starts a batch's lines up to the end of a chunk, or as many of those as the bank has room for.
func (r Runner) advance(ctx context.Context, batch bulk.Batch) (_ bulk.Batch, hasRoom bool, err error) {
	wanted := min(groupcommit.ChunkSize-batch.Started%groupcommit.ChunkSize, batch.LineCount-batch.Started)
	if batch.UnderReview() {
		wanted = 0
	}
	room := r.Room(ctx, wanted)
	lines, err := tables.ListLines(ctx, r.Working, batch.ID, batch.Started, room)
	if err != nil {
		return batch, false, err
	}
	advanced, err := groupcommit.Do(ctx, r.Committer, &Advance{Bank: r.Bank, About: batch, Lines: lines})
	if err != nil {
		return batch, false, err
	}
	countStarted(advanced.Started)
	if why := advanced.Batch.StopReason; why != "" && why != transfer.Cancelled {
		r.Log.InfoContext(ctx, "a batch has been stopped", "batch_id", batch.ID, "reason", why)
	}
	return advanced.Batch, room == wanted, nil
}
