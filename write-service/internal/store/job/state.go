package job

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// State is what an operator sees of a job.
type State struct {
	Name          string
	Enabled       bool
	Running       bool
	DueAt         time.Time
	LastSuccessAt time.Time
	Failures      int
	LastError     string
	RunsOnce      bool // it is off, and a run that was asked for has not ended
}

// Find returns one job's state.
func Find(ctx context.Context, db postgres.DB, name string) (State, error) {
	row, err := queries.Expecting("job", db).GetJob(ctx, name)
	return State(row), err
}

// List returns every job's state.
func List(ctx context.Context, db postgres.DB) ([]State, error) {
	rows, err := queries.On(db).ListJobs(ctx)
	states := make([]State, len(rows))
	for i, row := range rows {
		states[i] = State(row)
	}
	return states, err
}

// SetEnabled turns a job on or off. A run in progress goes on to its end, and a request to run once is dropped.
func SetEnabled(ctx context.Context, db postgres.DB, name string, on bool) (State, error) {
	if err := queries.On(db).SetJobEnabled(ctx, on, name); err != nil {
		return State{}, err
	}
	return Find(ctx, db, name)
}

// MakeDue makes a job due now. If it is running, it runs again afterwards.
func MakeDue(ctx context.Context, db postgres.DB, name string) (State, error) {
	if err := queries.On(db).MakeJobDue(ctx, name); err != nil {
		return State{}, err
	}
	return Find(ctx, db, name)
}

// RequestRun is MakeDue, except that a job which is off runs too. It runs once, even if that fails, and stays off.
func RequestRun(ctx context.Context, db postgres.DB, name string) (State, error) {
	if err := queries.On(db).RequestJobRun(ctx, name); err != nil {
		return State{}, err
	}
	return Find(ctx, db, name)
}
