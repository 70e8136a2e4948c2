package staff

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// errRepeat rolls back a verification whose key already has one.
var errRepeat = errors.New("the request is a repeat")

// requestVerification answers with the new verification, or with one that was already waiting
// to start. The request's key then stands for whichever of them it was answered with.
func (s Services) requestVerification(ctx context.Context, act audit.Act, r Request[None]) (answer id.Verification, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		err := pgx.BeginFunc(ctx, tx, func(savepoint pgx.Tx) error {
			requested, err := verification.Request(ctx, savepoint, id.Verification(act.Object.ID))
			if err != nil {
				return err
			}
			if answer, err = idToCreate(ctx, savepoint, act, r.Key, requested); err == nil && answer != requested {
				return errRepeat
			}
			return err
		})
		if err != nil && !errors.Is(err, errRepeat) {
			return err
		}
		return s.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]id.Verification{"verification_id": answer}))
	})
	return answer, postgres.Explain(err)
}

func (s Services) listVerifications(ctx context.Context, _ operator.Operator, wanted Selection[None, id.Verification]) (Page[opsmodel.Verification, id.Verification], error) {
	return pageByID(wanted,
		func(before id.Verification, limit int) ([]verification.Verification, error) {
			return verification.List(ctx, s.Pool, before, limit)
		},
		func(v verification.Verification) (id.Verification, opsmodel.Verification) {
			return v.ID, verificationView(v)
		})
}

// getVerification adds the findings, which a list leaves out.
func (s Services) getVerification(ctx context.Context, _ operator.Operator, wanted id.Verification) (opsmodel.Verification, error) {
	found, err := verification.Find(ctx, s.Pool, wanted)
	view := verificationView(found)
	view.Findings = viewsOf(found.Findings, findingView)
	return view, err
}

func (s Services) getRoutineVerification(ctx context.Context, _ operator.Operator, _ None) (opsmodel.RoutineVerification, error) {
	r, err := verification.FindRoutine(ctx, s.Pool, s.SealKeys.Ring())
	cut, cutErr := s.newestCutView(ctx)
	return opsmodel.RoutineVerification{
		Checkpoint: r.Last.Number, CurrentAt: r.CurrentAt.UTC(), Checked: countsView(r.Checked),
		Findings: viewsOf(r.Findings, findingView), FindingCount: r.FindingCount, FoundAt: r.FoundAt.UTC(), Cut: cut,
	}, cmp.Or(err, cutErr)
}

func (s Services) newestCutView(ctx context.Context) (opsmodel.Cut, error) {
	newest, err := queries.On(s.Pool).GetNewestCut(ctx)
	if err != nil {
		return opsmodel.Cut{}, postgres.Explain(err)
	}
	c, err := seal.FindCut(ctx, s.Pool, s.SealKeys.Ring(), newest.Period)
	if _, forged := errors.AsType[seal.ForgedCutError](err); forged { // that is for verification to report
		err = nil
	}
	return opsmodel.Cut{Period: c.Period, Checkpoint: c.After.Number, Accounts: c.Accounts, SealedAt: c.SealedAt}, postgres.Explain(err)
}

func findingView(f verification.Finding) opsmodel.Finding {
	return opsmodel.Finding{Check: opsmodel.FindingCheck(f.Check), Object: f.Object, Detail: f.Detail}
}

func countsView(c verification.Counts) opsmodel.CheckedCounts {
	return opsmodel.CheckedCounts{
		Checkpoints: c.Checkpoints, CheckpointCopies: c.Copies, AuditEvents: c.AuditEvents,
		Transactions: c.Transactions, Transfers: c.Transfers, Entries: c.Entries, Accounts: c.Accounts,
	}
}

func verificationView(v verification.Verification) opsmodel.Verification {
	view := opsmodel.Verification{
		VerificationID: v.ID, Status: opsmodel.VerificationStatusDone, OK: v.OK(), CreatedAt: v.CreatedAt.UTC(), FinishedAt: v.FinishedAt.UTC(),
		FindingCount: v.FindingCount, SealedAt: v.SealedAt, Notes: v.Notes, FirstPeriod: v.FirstPeriod, Checked: countsView(v.Checked),
	}
	if v.FinishedAt.IsZero() {
		view.Status = opsmodel.VerificationStatusRunning
	}
	return view
}
