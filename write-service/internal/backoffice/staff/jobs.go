package staff

import (
	"context"
	"regexp"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

var validJobName = regexp.MustCompile(`^[a-z_]{1,40}$`)

func byJobName(name string) audit.Object { return audit.Named("job", name) }

func switchJob(on bool) handler[None, opsmodel.Job] {
	return func(s Services, ctx context.Context, act audit.Act, r Request[None]) (opsmodel.Job, error) {
		return s.changeJob(ctx, act, r.ID, func(tx pgx.Tx) (job.State, error) { return job.SetEnabled(ctx, tx, r.ID, on) })
	}
}

func (s Services) runJob(ctx context.Context, act audit.Act, r Request[None]) (opsmodel.Job, error) {
	return s.changeJob(ctx, act, r.ID, func(tx pgx.Tx) (job.State, error) { return job.RequestRun(ctx, tx, r.ID) })
}

// changeJob commits a change to a job with its audit record.
func (s Services) changeJob(ctx context.Context, act audit.Act, name string, change func(pgx.Tx) (job.State, error)) (view opsmodel.Job, err error) {
	if !validJobName.MatchString(name) {
		return view, problem.Missing("job")
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		state, err := change(tx)
		if err != nil {
			return err
		}
		view = jobView(state, false) // an admin need not be one who sees everything
		return s.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]any{"job": state.Name, "enabled": state.Enabled}))
	})
	return view, postgres.Explain(err)
}

func (s Services) listJobs(ctx context.Context, reader operator.Operator, _ None) ([]opsmodel.Job, error) {
	jobs, err := job.List(ctx, s.Pool)
	return viewsOf(jobs, func(j job.State) opsmodel.Job { return jobView(j, reader.SeesUnmasked()) }), err
}

func jobView(j job.State, unmasked bool) opsmodel.Job {
	return opsmodel.Job{
		Name: j.Name, Enabled: j.Enabled, Running: j.Running, DueAt: j.DueAt, LastSuccessAt: j.LastSuccessAt, Failures: j.Failures,
		LastError: maskError(j.LastError, unmasked), RunsOnce: j.RunsOnce,
	}
}
