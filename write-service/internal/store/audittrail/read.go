package audittrail

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
)

// WrittenBy returns the records of the commits from one number to before another.
func WrittenBy(ctx context.Context, db postgres.Querier, from, to uint64) ([]Stored, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[Stored], Select+`WHERE written_by >= $1 AND written_by < $2`, from, to)
}

// DetailsOf returns the details of each time that an action was done to an object, oldest first.
func DetailsOf[Details any](ctx context.Context, db postgres.Querier, object audit.Object, action string) ([]Details, error) {
	return postgres.All(ctx, db, pgx.RowTo[Details], `SELECT details FROM audit_events WHERE object_id = $1 AND action = $2 ORDER BY id`, [16]byte(object.ID), action)
}

// LastDone returns the one of some actions that was last done to an object, or "" if none has been.
func LastDone(ctx context.Context, db postgres.Querier, object audit.Object, actions ...string) (string, error) {
	return postgres.One(ctx, db, "audit record", pgx.RowTo[string],
		`SELECT coalesce((array_agg(action ORDER BY written_by DESC))[1], '') FROM audit_events WHERE object_id = $1 AND action = ANY ($2)`, [16]byte(object.ID), actions)
}

// DoneByBackEnd reports whether a back end has asked for an action on an object.
func DoneByBackEnd(ctx context.Context, db postgres.Querier, object audit.Object, action string) (bool, error) {
	actors, err := postgres.All(ctx, db, pgx.RowTo[string], `SELECT actor_type FROM audit_events WHERE object_id = $1 AND action = $2`, [16]byte(object.ID), action)
	return slices.ContainsFunc(actors, func(actor string) bool {
		_, isBackEnd := audit.BackEndNamedBy(actor)
		return isBackEnd
	}), err
}
