package verification

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

// Verification is a full one that an operator asked for.
type Verification struct {
	ID         id.Verification
	CreatedAt  time.Time
	FinishedAt time.Time // zero while it runs, or waits to
	Progress

	signed seal.Signed // the progress as it was stored
}

// OK reports whether v has ended with no finding.
func (v Verification) OK() bool { return !v.FinishedAt.IsZero() && v.FindingCount == 0 }

func fromRow(row queries.GetVerificationRow) (Verification, error) {
	v := Verification{ID: row.ID, CreatedAt: row.CreatedAt, FinishedAt: row.FinishedAt, signed: seal.Signed{Statement: string(row.Progress), Signature: row.Signature}}
	err := errors.Join(json.Unmarshal(row.Progress, &v.Progress), json.Unmarshal(row.Findings, &v.Findings))
	return v, err
}

// signedProgress names its verification, so that one's progress cannot pass for another's.
type signedProgress struct {
	ID id.Verification `json:"verification_id"`
	Progress
}

// genuine reports whether a worker wrote v's progress, with a key that has not been retired since.
func (v Verification) genuine(keys keyfile.Ring) bool {
	var p signedProgress
	return v.signed.OpenProgress(keys, &p, func() int64 { return math.MaxInt64 }) && p.ID == v.ID
}

func (v Verification) save(ctx context.Context, tx pgx.Tx, keys keyfile.Ring) error {
	signed, progressErr := seal.Sign(keys.Active().Private, signedProgress{v.ID, v.Progress})
	findings, findingsErr := json.Marshal(v.Findings, jsontext.AllowInvalidUTF8(true)) // a finding may quote a folder's name
	if err := errors.Join(progressErr, findingsErr); err != nil {
		return err
	}
	return queries.On(tx).SaveVerification(ctx, queries.SaveVerificationParams{
		ID: v.ID, Progress: []byte(signed.Statement), Signature: signed.Signature, Findings: findings, Done: v.Done(),
	})
}

// Request asks a worker to start a verification. If one is waiting to start, it will see
// all that a new one would, and its id is returned instead. So at most two are ever open.
func Request(ctx context.Context, tx pgx.Tx, wanted id.Verification) (id.Verification, error) {
	state, err := job.MakeDue(ctx, tx, jobName)
	if err != nil {
		return wanted, err
	}
	if !state.Enabled {
		return wanted, job.ErrDisabled
	}
	return queries.On(tx).RequestVerification(ctx, wanted)
}

// Find returns one verification.
func Find(ctx context.Context, db postgres.DB, wanted id.Verification) (Verification, error) {
	row, err := queries.Expecting("verification", db).GetVerification(ctx, wanted)
	if err != nil {
		return Verification{}, err
	}
	return fromRow(row)
}

// List returns the verifications before one, newest first, without their findings.
func List(ctx context.Context, db postgres.DB, before id.Verification, limit int) ([]Verification, error) {
	rows, err := queries.On(db).ListVerifications(ctx, before, limit)
	if err != nil {
		return nil, err
	}
	list := make([]Verification, len(rows))
	for i, row := range rows {
		if list[i], err = fromRow(queries.GetVerificationRow(row)); err != nil {
			return nil, err
		}
	}
	return list, nil
}
