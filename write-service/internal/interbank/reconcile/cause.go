package reconcile

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var (
	errAlreadyConfirmed = problem.New(problem.Conflict, "already_decided", "The break has been confirmed with another cause or note. Correct its cause instead.")
	errNotConfirmed     = problem.New(problem.Conflict, "not_confirmed", "The break has no cause to correct. Confirm one first.")
	errOwnUpload        = problem.New(problem.Forbidden, "maker_checker_violation", "An uploaded reversal is confirmed by someone other than who uploaded it.")
	errCleared          = problem.New(problem.Conflict, "already_cleared", "The difference has gone, so the break has left the queue.")
)

// ConfirmBreak records the cause that an operator gives for a break, which is the act's object.
// It moves no money. Repeating it with the same cause changes nothing.
func ConfirmBreak(ctx context.Context, pool *pgxpool.Pool, trail audittrail.Trail, act audit.Act, cause Cause, note string) error {
	return setCause(ctx, pool, trail, act, cause, note, func(b Break) (changes bool, _ error) {
		switch {
		case b.Status == Open:
			return true, nil
		case b.Cause == "":
			return false, errCleared
		case b.Cause != cause, note != "" && note != typed.Normal(b.Note):
			return false, errAlreadyConfirmed
		}
		return false, nil
	})
}

// CorrectCause replaces the cause and the note of a confirmed break. The operator who corrects it becomes the one who has confirmed it.
func CorrectCause(ctx context.Context, pool *pgxpool.Pool, trail audittrail.Trail, act audit.Act, cause Cause, note string) error {
	return setCause(ctx, pool, trail, act, cause, note, func(b Break) (changes bool, _ error) {
		switch b.Status {
		case Open:
			return false, errNotConfirmed
		case Cleared:
			return false, errCleared
		default:
			return b.Cause != cause || typed.Normal(b.Note) != note, nil
		}
	})
}

// setCause gives a break a cause, if judge says so under the break's lock. Whoever uploaded a reversal has no say in its break.
func setCause(ctx context.Context, pool *pgxpool.Pool, trail audittrail.Trail, act audit.Act, cause Cause, note string, judge func(Break) (changes bool, _ error)) error {
	by := id.Operator(act.Actor)
	return postgres.Explain(pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		q := queries.Expecting("break", tx)
		row, err := q.LockBreak(ctx, id.Break(act.Object.ID))
		if err != nil {
			return err
		}
		b := breakOf(row)
		if b.Suggested == UploadedReversal {
			switch own, err := q.HasUploadedReversal(ctx, queries.HasUploadedReversalParams{UploadedBy: by, Reference: b.Reference, Route: b.Route, StatementID: b.Statement}); {
			case err != nil:
				return err
			case own:
				return errOwnUpload
			}
		}
		changes, err := judge(b)
		if changes {
			err = q.ConfirmBreak(ctx, queries.ConfirmBreakParams{BreakID: b.ID, Cause: string(cause), Note: note, ConfirmedBy: by})
		}
		if err != nil {
			return err
		}
		details := map[string]Cause{"suggested_cause": b.Suggested, "cause": cause}
		if changes && b.Cause != "" {
			details["previous_cause"] = b.Cause
		}
		return trail.Write(ctx, tx, clock.Now(), act.Allowed(details))
	}))
}
