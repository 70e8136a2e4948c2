package matching

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// Staging is a temporary table for the rows of one file. PostgreSQL sorts and counts them
// there, which brings each reference's lines together without the service holding any in memory.
type Staging struct{ conn *pgxpool.Conn }

// OpenStaging takes a connection from the pool, until Close.
func OpenStaging(ctx context.Context, pool *pgxpool.Pool) (Staging, error) {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return Staging{}, err
	}
	s := Staging{conn}
	_, err = conn.Exec(ctx, `SET work_mem = '32MB'; SET enable_hashagg = off;
		CREATE TEMPORARY TABLE staged AS SELECT `+strings.Join(lineColumns, ", ")+` FROM statement_lines WITH NO DATA`)
	if err != nil {
		s.Close(ctx)
	}
	return s, err
}

// Close ends the database session, and with it the table, the cursor and the settings.
func (s Staging) Close(ctx context.Context) {
	_ = s.conn.Conn().Close(context.WithoutCancel(ctx))
	s.conn.Release()
}

// DB returns the connection, so that look-ups while a file is read need no second one.
func (s Staging) DB() postgres.DB { return s.conn }

// Add stages rows, each as a line of its own.
func (s Staging) Add(ctx context.Context, rows []rail.BookedLine) error {
	return copyRows(ctx, s.conn, "staged", lineColumns, rows, lineValues)
}

const (
	selectStaged = `SELECT reference, day, amount, currency, sum(times), max(booked_at), max(entry_id), max(note), NULL::uuid, min(file_row), 0, bool_or(doubtful)
		FROM staged `
	inOrder = ` GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`
)

// Under returns the sorted lines of some references.
func (s Staging) Under(ctx context.Context, references []string) ([]rail.BookedLine, error) {
	if _, err := s.conn.Exec(ctx, `CREATE INDEX IF NOT EXISTS staged_by_reference ON staged (reference)`); err != nil {
		return nil, err
	}
	return postgres.All(ctx, s.conn, scanLine, selectStaged+`WHERE reference = ANY ($1)`+inOrder, references)
}

// Sort merges the staged rows that are the same line, and puts the lines in order of reference for Next.
func (s Staging) Sort(ctx context.Context) error {
	// WITH HOLD, so that no transaction stays open and holds vacuum back.
	_, err := s.conn.Exec(ctx, `DECLARE sorted NO SCROLL CURSOR WITH HOLD FOR `+selectStaged+inOrder)
	return err
}

// Next returns the next sorted lines. They are fewer than count only at the end.
func (s Staging) Next(ctx context.Context, count int) ([]rail.BookedLine, error) {
	return postgres.All(ctx, s.conn, scanLine, fmt.Sprintf(`FETCH %d FROM sorted`, count))
}
