package verification

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/job"
)

// Verification is one that an operator asked for.
type Verification struct {
	ID         id.Verification
	CreatedAt  time.Time
	FinishedAt time.Time // zero while it runs, or waits to
	Progress
}

// OK reports whether v has ended with no finding.
func (v Verification) OK() bool { return !v.FinishedAt.IsZero() && v.FindingCount == 0 }

const columns = ` id, created_at, finished_at, progress, findings `

func scan(row pgx.CollectableRow) (v Verification, err error) {
	var findings []Finding
	err = row.Scan(&v.ID, &v.CreatedAt, (*zeronull.Timestamptz)(&v.FinishedAt), &v.Progress, &findings)
	v.Findings = findings
	return v, err
}

// Request has a worker start a verification. If one has yet to start, it will see
// all that a new one would, and is returned in its place. So at most two are open.
func Request(ctx context.Context, tx pgx.Tx, wanted id.Verification) (id.Verification, error) {
	state, err := job.Hasten(ctx, tx, jobName)
	if err != nil {
		return wanted, err
	}
	if !state.Enabled {
		return wanted, job.ErrDisabled
	}
	return postgres.One(ctx, tx, "verification", pgx.RowTo[id.Verification], `
		INSERT INTO verifications (id) VALUES ($1)
		ON CONFLICT ((true)) WHERE started_at IS NULL DO UPDATE SET started_at = NULL RETURNING id`, wanted)
}

// Find returns one verification.
func Find(ctx context.Context, db postgres.Querier, wanted id.Verification) (Verification, error) {
	return postgres.One(ctx, db, "verification", scan, `SELECT`+columns+`FROM verifications WHERE id = $1`, wanted)
}

// List returns the verifications before one, newest first, without their findings.
func List(ctx context.Context, db postgres.Querier, before id.Verification, limit int) ([]Verification, error) {
	return postgres.All(ctx, db, scan, `SELECT id, created_at, finished_at, progress, 'null'::json FROM verifications WHERE id < $1 ORDER BY id DESC LIMIT $2`, before, limit)
}
