package postgres

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// LacksCommit reports whether the ledger is without a commit that someone has seen,
// which is named by its number and one of its audit records. With no record, nothing was seen.
// A commit of a period that is detached is not lost.
func LacksCommit(ctx context.Context, db Querier, number uint64, record string) (bool, error) {
	if uuid.Validate(record) != nil {
		return false, nil //nolint:nilerr // a mark that names no record proves no loss
	}
	return One(ctx, db, "commit", pgx.RowTo[bool], `SELECT NOT EXISTS (SELECT FROM commit_records WHERE period = period_of_commit($1) AND written_by = $1 AND record = $2)
		AND $1 >= (SELECT first_commit FROM periods WHERE number = first_attached_period())`, number, record)
}
