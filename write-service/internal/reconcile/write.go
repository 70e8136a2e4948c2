package reconcile

import (
	"context"
	_ "embed"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/postgres"
)

//go:embed sql/revise_lines.sql
var reviseLinesSQL string

func lineValues(l Line) []any {
	return []any{l.Reference, l.Day, int64(l.Amount), string(l.Currency), l.Times, zeronull.Timestamptz(l.At), l.EntryID, l.Note, l.Statement, l.Row, l.Fetched, l.Doubtful}
}

func (m *matcher) write(ctx context.Context, tx pgx.Tx, references []string, found changes) error {
	batch := &pgx.Batch{}
	// A batch that a crash takes back is done again. The commit that ends a statement waits for all before it.
	batch.Queue(`SET LOCAL synchronous_commit = off`)
	batch.Queue(reviseLinesSQL, append([]any{m.route}, postgres.Columns(found.revised, lineValues)...)...)
	batch.Queue(`UPDATE breaks b SET status = 'cleared', cleared_at = clock_timestamp(), cleared_because = u.because
		FROM unnest($1::uuid[], $2::text[]) u (id, because) WHERE b.id = u.id`,
		postgres.Columns(found.cleared, func(b Break) []any { return []any{b.ID, string(b.ClearedBecause)} })...)
	batch.Queue(`DELETE FROM statement_watches WHERE reference = ANY ($2) AND route = $1`, m.route, references)
	batch.Queue(`INSERT INTO statement_watches (route, reference, due_at) SELECT $1, * FROM unnest($2::text[], $3::timestamptz[])`,
		append([]any{m.route}, postgres.Columns(found.watches, func(w watch) []any { return []any{w.reference, w.due} })...)...)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	err := copyRows(ctx, tx, "statement_lines", lineColumns+", route", found.added, func(l Line) []any { return append(lineValues(l), m.route) })
	if err != nil || len(found.opened) == 0 {
		return err
	}
	const breakColumns = "id, route, reference, transfer_id, statement_id, opened_at, ours, theirs, currency, suggested_cause, urgent"
	err = copyRows(ctx, tx, "breaks", breakColumns, found.opened, func(b Break) []any {
		return []any{b.ID, m.route, b.Reference, b.Transfer, m.statement, b.OpenedAt, int64(b.Ours), int64(b.Theirs), string(b.Currency), string(b.Suggested), b.Urgent}
	})
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE statements SET breaks = breaks + $2 WHERE id = $1`, m.statement, len(found.opened))
	}
	return err
}

// copier is a connection or a transaction.
type copier interface {
	CopyFrom(context.Context, pgx.Identifier, []string, pgx.CopyFromSource) (int64, error)
}

func copyRows[Row any](ctx context.Context, db copier, table, columns string, rows []Row, values func(Row) []any) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := db.CopyFrom(ctx, pgx.Identifier{table}, strings.Fields(strings.ReplaceAll(columns, ",", " ")),
		pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { return values(rows[i]), nil }))
	return err
}
