package job

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/postgres"
)

// State is how a job stands.
type State struct {
	Name          string    `json:"name"`
	Enabled       bool      `json:"enabled"`
	Running       bool      `json:"running"`
	DueAt         time.Time `json:"due_at"`
	LastSuccessAt time.Time `json:"last_success_at,omitzero"`
	Failures      int       `json:"failures"`
	LastError     string    `json:"last_error,omitzero"`
}

const columns = ` name, enabled, (lease_until > now()) IS TRUE, due_at, last_success_at, failures, last_error `

func scan(row pgx.CollectableRow) (s State, err error) {
	err = row.Scan(&s.Name, &s.Enabled, &s.Running, &s.DueAt, (*zeronull.Timestamptz)(&s.LastSuccessAt), &s.Failures, &s.LastError)
	s.DueAt, s.LastSuccessAt = s.DueAt.UTC(), s.LastSuccessAt.UTC()
	return s, err
}

// Find returns one job's state.
func Find(ctx context.Context, db postgres.Querier, name string) (State, error) {
	return postgres.One(ctx, db, "job", scan, `SELECT`+columns+`FROM jobs WHERE name = $1`, name)
}

// List returns every job's state.
func List(ctx context.Context, db postgres.Querier) ([]State, error) {
	return postgres.All(ctx, db, scan, `SELECT`+columns+`FROM jobs ORDER BY name`)
}

// Switch turns a job on or off. A run in progress goes on to its end.
func Switch(ctx context.Context, db postgres.Querier, name string, on bool) (State, error) {
	return postgres.One(ctx, db, "job", scan, `UPDATE jobs SET enabled = $2 WHERE name = $1 RETURNING`+columns, name, on)
}

// Hasten makes a job due now. If it is running, it runs again afterwards.
func Hasten(ctx context.Context, db postgres.Querier, name string) (State, error) {
	return postgres.One(ctx, db, "job", scan, `UPDATE jobs SET due_at = now() WHERE name = $1 RETURNING`+columns, name)
}
