package job

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	lookEvery   = 500 * time.Millisecond
	queryBudget = 5 * time.Second
	// alarmAfter failures in a row outlast the locks of an owner that was paused.
	alarmAfter = 4
)

var (
	//go:embed claim.sql
	claimSQL string
	//go:embed finish.sql
	finishSQL string

	lastSuccess = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "wonjang_job_last_success_timestamp_seconds", Help: "When each job last succeeded, on any worker; 0 if it never has.",
	}, []string{"name"})
)

// Runner runs jobs when they are due. Any number may run at once.
type Runner struct {
	Pool  *pgxpool.Pool // for leases; not the jobs' own, which their work can exhaust
	Lease time.Duration
	Log   *slog.Logger
	Jobs  []Job
}

// Run works until ctx ends.
func (r Runner) Run(ctx context.Context) error {
	var loops sync.WaitGroup
	for _, job := range r.Jobs {
		loops.Go(func() {
			outage := telemetry.NewOutage(r.Log, "scheduling the job "+job.Name)
			for ctx.Err() == nil {
				outage.Note(ctx, r.runIfDue(ctx, job))
				wait.For(ctx, lookEvery)
			}
		})
	}
	loops.Wait()
	return nil
}

func (r Runner) runIfDue(ctx context.Context, job Job) error {
	run, claimed, err := r.claim(ctx, job)
	if !claimed {
		return err
	}
	working, stop := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() { r.renew(working, run, stop) })
	failure := job.Work(working, run)
	stop()
	renewing.Wait()

	finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryBudget)
	defer cancel()
	if failure != nil && ctx.Err() != nil { // the process is stopping, so another may go on at once
		_, err := r.Pool.Exec(finishing, `UPDATE jobs SET lease_until = $3 WHERE name = $1 AND fence = $2`, run.name, run.fence, clock.Now())
		return err
	}
	var complaint string
	if failure != nil {
		complaint = failure.Error()
	}
	var failures int
	switch err := r.Pool.QueryRow(finishing, finishSQL, run.name, run.fence, complaint, clock.Now()).Scan(&failures); {
	case errors.Is(err, pgx.ErrNoRows):
		r.Log.InfoContext(ctx, "another worker has taken a job over", "job", job.Name)
	case err != nil:
		return errors.Join(err, failure)
	case failures >= alarmAfter:
		r.Log.ErrorContext(ctx, "a job keeps failing", "job", job.Name, "failures", failures, "error", failure)
	case failure != nil:
		r.Log.WarnContext(ctx, "a job failed, and will be tried again", "job", job.Name, "error", failure)
	}
	return nil
}

func (r Runner) claim(ctx context.Context, job Job) (run Run, claimed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryBudget)
	defer cancel()
	state, err := Find(ctx, r.Pool, job.Name)
	if err != nil {
		return run, false, err
	}
	lastSuccess.WithLabelValues(job.Name).Set(float64(max(state.LastSuccessAt.UnixMilli(), 0)) / 1000)

	now, err := clock.Trusted()
	if err != nil {
		return run, false, err
	}
	run.name = job.Name
	err = r.Pool.QueryRow(ctx, claimSQL, job.Name, r.Lease, job.Every, job.modes, now).Scan(&run.fence)
	if errors.Is(err, pgx.ErrNoRows) {
		return run, false, nil
	}
	return run, err == nil, err
}

// renew keeps a lease until ctx ends, and stops the work if it finds it lost.
func (r Runner) renew(ctx context.Context, run Run, stop func()) {
	for wait.For(ctx, r.Lease/4) {
		// Not cancelled with the work, or it could land after the run has finished.
		renewing, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryBudget)
		renewed, err := r.Pool.Exec(renewing, `UPDATE jobs SET lease_until = $3 WHERE name = $1 AND fence = $2`, run.name, run.fence, clock.Now().Add(r.Lease))
		cancel()
		if err == nil && renewed.RowsAffected() == 0 {
			stop()
		}
	}
}
