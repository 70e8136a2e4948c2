package verification

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/write-service/internal/job"
)

const (
	jobName   = "verify"
	saveEvery = time.Second // which is about what a worker's death costs
)

// Job returns the job that carries requested verifications out. A request makes it due.
func (v Verifier) Job(log *slog.Logger) job.Job {
	return job.Job{Name: jobName, Every: time.Hour, Work: func(ctx context.Context, run job.Run) error {
		for range 2 { // the one that was cut short, and the one that waits
			open, err := v.take(ctx, run)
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

func (v Verifier) take(ctx context.Context, run job.Run) (open Verification, err error) {
	err = run.Commit(ctx, v.Pool, func(tx pgx.Tx) (err error) {
		rows, _ := tx.Query(ctx, `UPDATE verifications SET started_at = coalesce(started_at, now())
			WHERE id = (SELECT id FROM verifications WHERE finished_at IS NULL ORDER BY id LIMIT 1) RETURNING`+columns) // rows reports the error
		open, err = pgx.CollectOneRow(rows, scan)
		return err
	})
	return open, err
}

func (v Verifier) finish(ctx context.Context, run job.Run, open *Verification) error {
	for savedAt := time.Now(); !open.Done(); {
		pass := open.Pass
		if err := v.Step(ctx, &open.Progress); err != nil {
			return err
		}
		if open.Pass == pass && time.Since(savedAt) < saveEvery {
			continue
		}
		if err := run.Commit(ctx, v.Pool, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, `UPDATE verifications SET progress = $2, findings = $3, finished_at = CASE WHEN $4 THEN now() END WHERE id = $1`,
				open.ID, open.Progress, append([]Finding{}, open.Findings...), open.Done())
			return err
		}); err != nil {
			return err
		}
		savedAt = time.Now()
	}
	return nil
}
