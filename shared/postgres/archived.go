package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/problem"
)

// CheckNotArchived is for a transfer or a transaction that was not found. It fails if its id is from a period that is detached.
func CheckNotArchived(ctx context.Context, db Querier, thing string, id [16]byte) error {
	archived, err := One(ctx, db, thing, pgx.RowTo[bool], `SELECT is_archived($1)`, id)
	if archived {
		return problem.Archived("Any " + thing + " with that id")
	}
	return err
}
