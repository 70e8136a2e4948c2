package job

import (
	"context"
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
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	pollEvery    = 500 * time.Millisecond
	queryTimeout = 5 * time.Second
	// A job that fails this many times in a row is logged as an error. Fewer failures can
	// come from nothing worse than the locks of a paused worker.
	alarmAfter = 4
)

var lastSuccess = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "wonjang_job_last_success_timestamp_seconds", Help: "When each job last succeeded, on any worker; 0 if it never has.",
}, []string{"name"})

// Runner runs jobs when they are due. Any number may run at once.
type Runner struct {
	Pool  *pgxpool.Pool // only for leases, since the jobs' work can exhaust their own pool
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
				wait.For(ctx, pollEvery)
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

	finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	if failure != nil && ctx.Err() != nil { // the process is stopping, so another may take over at once
		_, err := r.setLease(finishing, run, clock.Now())
		return err
	}
	var lastError string
	if failure != nil {
		lastError = failure.Error()
	}
	failures, err := queries.On(r.Pool).FinishJob(finishing, queries.FinishJobParams{Name: run.name, Fence: run.fence, LastError: lastError, Now: clock.Now()})
	switch {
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
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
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
	run.fence, err = queries.On(r.Pool).ClaimJob(ctx, queries.ClaimJobParams{
		Name: job.Name, Now: now, Lease: r.Lease, Period: job.Every, Modes: job.modes,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return run, false, nil
	}
	return run, err == nil, err
}

// renew extends a lease until ctx ends, and stops the work if another worker has taken the job.
func (r Runner) renew(ctx context.Context, run Run, stop func()) {
	for wait.For(ctx, r.Lease/4) {
		// Not cancelled with the work, or it could land after the run has finished.
		renewing, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
		owned, err := r.setLease(renewing, run, clock.Now().Add(r.Lease))
		cancel()
		if err == nil && !owned {
			stop()
		}
	}
}

// setLease changes when a run's lease ends, and reports whether the run still owns its job.
func (r Runner) setLease(ctx context.Context, run Run, until time.Time) (owned bool, err error) {
	updated, err := queries.On(r.Pool).SetJobLease(ctx, queries.SetJobLeaseParams{Name: run.name, Fence: run.fence, LeaseUntil: until})
	return updated > 0, err
}
