package verification

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const routineFormat = "wonjang-routine-1"

// Routine is how far routine verification has come, and what it has found. It is stored with a signature,
// so someone who can write to the database can make it check again, but cannot make it skip anything.
type Routine struct {
	Format string    `json:"format"`
	Last   seal.Link `json:"last"` // the newest checkpoint that it has checked
	// CurrentAt is when it last had nothing left to check, or else when Last was sealed.
	CurrentAt time.Time `json:"current_at,omitzero"`
	Checked   Counts    `json:"checked"` // since it began

	// It never reads a row twice, so its findings stand until a full verification finds nothing.
	Findings     []Finding `json:"findings,omitzero"`
	FindingCount int64     `json:"finding_count"`
	FoundAt      time.Time `json:"found_at,omitzero"` // the latest of them

	server string // the run of PostgreSQL from which it was read
}

// FindRoutine returns the state of routine verification. If none is stored, or a forged one is, it has checked nothing.
func FindRoutine(ctx context.Context, db postgres.DB, keys keyfile.Ring) (r Routine, err error) {
	row, err := queries.On(db).GetRoutineVerification(ctx)
	if err != nil {
		return r, postgres.Explain(err)
	}
	signed := seal.Signed{Statement: row.Progress, Signature: row.Signature}
	if !signed.OpenProgress(keys, &r, func() int64 { return r.Last.Number }) || r.Format != routineFormat {
		r = Routine{Format: routineFormat}
	}
	if r.server = row.Server; r.FindingCount == 0 {
		return r, nil
	}
	latest, err := List(ctx, db, id.Verification(uuid.Max), 3) // at most two are open
	if slices.ContainsFunc(latest, func(v Verification) bool {
		return v.genuine(keys) && v.Done() && v.FindingCount == 0 && v.StartedAt.After(r.FoundAt)
	}) {
		r.Findings, r.FindingCount, r.FoundAt = nil, 0, time.Time{}
	}
	return r, err
}

// note adds the findings of a report, but for those that stand already, and returns how many it has added.
func (r *Routine) note(found Report, at time.Time) (added int64) {
	all := Report{Findings: r.Findings, FindingCount: r.FindingCount + found.FindingCount - int64(len(found.Findings))}
	for _, f := range found.Findings {
		if !slices.Contains(r.Findings, f) {
			all.add(f)
		}
	}
	if added = all.FindingCount - r.FindingCount; added > 0 {
		r.Findings, r.FindingCount, r.FoundAt = all.Findings, all.FindingCount, at
	}
	return added
}

// save fails after a restore or a fail-over, since what was read before one need not agree with what was read after it.
func (r Routine) save(ctx context.Context, tx pgx.Tx, keys keyfile.Ring) error {
	signed, err := seal.Sign(keys.Active().Private, r)
	if err != nil {
		return err
	}
	saved, err := queries.On(tx).SaveRoutineVerification(ctx, queries.SaveRoutineVerificationParams{Progress: signed.Statement, Signature: signed.Signature, Server: r.server})
	if err == nil && saved == 0 {
		err = errors.New("PostgreSQL has started again meanwhile")
	}
	return err
}
