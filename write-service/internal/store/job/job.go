// Package job runs scheduled work with one owner at a time. A run is claimed, with
// a lease, before it starts. Its owner can be paused past that lease and wake up
// unaware, so whatever a run stores goes through Run.Commit.
package job

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

// ErrTakenOver means that another worker owns the job now.
var ErrTakenOver = errors.New("the run was taken over")

// ErrDisabled is the answer to a request for work whose job is switched off.
var ErrDisabled = problem.New(problem.Conflict, "job_disabled", "The job is switched off.")

// Job is work that is done once in each period.
type Job struct {
	Name  string // the name of its row in the jobs table
	Every time.Duration
	// Work does whatever the database shows to be undone, and not only the latest
	// period's share. So one run makes up for any that were missed or cut short.
	Work func(context.Context, Run) error

	modes []string // the operating modes in which it may start; nil for all
}

// NotBefore returns a copy of the job that, during a recovery, does not start before the given step.
func (j Job) NotBefore(step mode.Mode) Job {
	j.modes = nil
	for _, reached := range mode.Steps[slices.Index(mode.Steps, step):] {
		j.modes = append(j.modes, string(reached))
	}
	return j
}

// Run is one worker's claim on a job.
type Run struct {
	name  string
	fence int64 // rises with each claim, so only the latest claim matches the row
}

// Commit does work in a transaction, which commits only if r still owns its job, and
// the database's clock is right.
func (r Run) Commit(ctx context.Context, pool *pgxpool.Pool, work func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if err := work(tx); err != nil {
			return err
		}
		// The checks come last and share a round trip, so the lock that keeps a new owner
		// out is held only for the commit.
		checks := &pgx.Batch{}
		checks.Queue(`SELECT FROM jobs WHERE name = $1 AND fence = $2 FOR SHARE`, r.name, r.fence).Exec(func(owned pgconn.CommandTag) error {
			if owned.RowsAffected() == 0 {
				return ErrTakenOver
			}
			return nil
		})
		clock.Guard(checks)
		return tx.SendBatch(ctx, checks).Close()
	})
}
