package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/problem"
)

// DB is a pool, a connection or a transaction.
type DB interface {
	Querier
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

// ForQueries returns db as the queries that sqlc generates should see it:
//
//   - Every error has been through Explain.
//   - A query for one row that finds none fails with the problem that there is no such
//     thing, or with pgx.ErrNoRows if thing is empty.
//   - Times are read in UTC, and a time or a UUID that is NULL is read as the zero value.
func ForQueries(db DB, thing string) DB {
	if thing == "" {
		return explained{db, pgx.ErrNoRows}
	}
	return explained{db, problem.Missing(thing)}
}

type explained struct {
	db    DB
	noRow error
}

func (e explained) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	tag, err := e.db.Exec(ctx, sql, args...)
	return tag, Explain(err)
}

func (e explained) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	rows, err := e.db.Query(ctx, sql, args...)
	return explainedRows{rows}, Explain(err)
}

func (e explained) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return explainedRow{e.db.QueryRow(ctx, sql, args...), e.noRow}
}

type explainedRows struct{ pgx.Rows }

func (r explainedRows) Scan(into ...any) error { return Explain(r.Rows.Scan(allowNull(into)...)) }
func (r explainedRows) Err() error             { return Explain(r.Rows.Err()) }

type explainedRow struct {
	row   pgx.Row
	noRow error
}

func (r explainedRow) Scan(into ...any) error {
	err := r.row.Scan(allowNull(into)...)
	if errors.Is(err, pgx.ErrNoRows) {
		return r.noRow
	}
	return Explain(err)
}

func allowNull(targets []any) []any {
	for i, target := range targets {
		switch target := target.(type) {
		case *time.Time:
			targets[i] = (*utcTime)(target)
		case *[16]byte:
			targets[i] = (*zeronull.UUID)(target)
		}
	}
	return targets
}

// utcTime reads a timestamptz or a date.
type utcTime time.Time

func (t *utcTime) ScanTimestamptz(v pgtype.Timestamptz) error {
	return t.set(v.Time, v.InfinityModifier)
}

func (t *utcTime) ScanDate(v pgtype.Date) error { return t.set(v.Time, v.InfinityModifier) }

func (t *utcTime) set(to time.Time, infinity pgtype.InfinityModifier) error {
	if infinity != pgtype.Finite {
		return errors.New("a time.Time cannot be infinite")
	}
	*t = utcTime(to.UTC())
	return nil
}
