package audittrail

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
)

// Page returns records in the order of their object and their id, from a given pair on.
func Page(ctx context.Context, db postgres.Querier, object, event [16]byte, limit int) ([]Stored, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[Stored], Select+`WHERE (object_id, id) >= ($1, $2) ORDER BY object_id, id LIMIT $3`, object, event, limit)
}

// DetailsOf returns the details of each time that an action was done to an object, oldest first.
func DetailsOf[Details any](ctx context.Context, db postgres.Querier, object audit.Object, action string) ([]Details, error) {
	return postgres.All(ctx, db, pgx.RowTo[Details], `SELECT details FROM audit_events WHERE object_id = $1 AND action = $2 ORDER BY id`, [16]byte(object.ID), action)
}

// DoneByBackEnd reports whether a back end has asked for an action on an object.
func DoneByBackEnd(ctx context.Context, db postgres.Querier, object audit.Object, action string) (bool, error) {
	actors, err := postgres.All(ctx, db, pgx.RowTo[string], `SELECT actor_type FROM audit_events WHERE object_id = $1 AND action = $2`, [16]byte(object.ID), action)
	return slices.ContainsFunc(actors, func(actor string) bool {
		_, isBackEnd := audit.BackEndNamedBy(actor)
		return isBackEnd
	}), err
}
