package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/problem"
)

// Querier is a pool or a transaction.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// One returns a query's row, or the problem that there is no such thing.
func One[Row any](ctx context.Context, db Querier, thing string, scan pgx.RowToFunc[Row], query string, args ...any) (Row, error) {
	rows, _ := db.Query(ctx, query, args...) // rows reports the error
	row, err := pgx.CollectOneRow(rows, scan)
	if errors.Is(err, pgx.ErrNoRows) {
		return row, problem.Missing(thing)
	}
	return row, Explain(err)
}

// All returns a query's rows.
func All[Row any](ctx context.Context, db Querier, scan pgx.RowToFunc[Row], query string, args ...any) ([]Row, error) {
	rows, _ := db.Query(ctx, query, args...) // rows reports the error
	all, err := pgx.CollectRows(rows, scan)
	return all, Explain(err)
}
