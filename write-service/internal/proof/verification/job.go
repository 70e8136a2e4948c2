package verification

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

const (
	jobName   = "verify"
	saveEvery = time.Second // so a worker that dies loses about this much work
)

// Job returns the job that carries requested verifications out. A request makes it due.
func (v Verifier) Job(log *slog.Logger) job.Job {
	return job.Job{Name: jobName, Every: time.Hour, Work: func(ctx context.Context, run job.Run) error {
		for range 2 { // the one that was cut short, and the one that waits
			open, err := v.start(ctx, run)
			if errors.Is(err, pgx.ErrNoRows) {
				return nil
			}
			if err == nil {
				err = v.finish(ctx, run, &open)
			}
			if err != nil {
				return err
			}
			if open.FindingCount > 0 {
				log.ErrorContext(ctx, "a verification has findings", "verification", open.ID.String(), "findings", open.FindingCount)
			}
		}
		return nil
	}}
}

// start returns the oldest verification that has not finished, or pgx.ErrNoRows.
func (v Verifier) start(ctx context.Context, run job.Run) (open Verification, err error) {
	err = run.Commit(ctx, v.Pool, func(tx pgx.Tx) error {
		row, err := queries.On(tx).StartOldestVerification(ctx)
		if err == nil {
			open, err = fromRow(queries.GetVerificationRow(row))
		}
		return err
	})
	if !open.genuine(v.Keys.Ring()) { // it is new, or someone wants it to skip what they have changed
		open.Progress = Progress{StartedAt: clock.Now()}
	}
	return open, err
}

// finish runs the remaining checks, and saves its progress as it goes.
func (v Verifier) finish(ctx context.Context, run job.Run, open *Verification) error {
	for savedAt := time.Now(); !open.Done(); {
		pass := open.Pass
		if err := v.Step(ctx, &open.Progress); err != nil {
			return err
		}
		if open.Pass == pass && time.Since(savedAt) < saveEvery {
			continue
		}
		if err := run.Commit(ctx, v.Pool, func(tx pgx.Tx) error { return open.save(ctx, tx, v.Keys.Ring()) }); err != nil {
			return err
		}
		savedAt = time.Now()
	}
	return nil
}
