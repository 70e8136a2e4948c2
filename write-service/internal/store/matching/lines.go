// Package matching holds the SQL by which statements are matched with the books. A statement
// can have millions of lines, so this works in batches, with COPY, pipelines and a temporary
// table, and scans only the columns that it needs. The rules are in package reconcile.
package matching

import (
	"context"
	_ "embed"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

//go:embed lines_of_statement.sql
var linesOfStatementSQL string

// lineColumns is the order of scanLine and lineValues.
var lineColumns = []string{
	"reference", "day", "amount", "currency", "times", "booked_at", "entry_id", "note", "statement_id", "file_row", "fetched_times", "doubtful",
}

func scanLine(row pgx.CollectableRow) (l rail.BookedLine, err error) {
	err = row.Scan(&l.Reference, &l.Day, (*int64)(&l.Amount), (*string)(&l.Currency), &l.Times, (*zeronull.Timestamptz)(&l.At),
		&l.EntryID, &l.Note, &l.Statement, &l.Row, &l.FetchedTimes, &l.Doubtful)
	return l, err
}

func lineValues(l rail.BookedLine) []any {
	return []any{
		l.Reference, l.Day, int64(l.Amount), string(l.Currency), l.Times, zeronull.Timestamptz(l.At),
		l.EntryID, l.Note, l.Statement, l.Row, l.FetchedTimes, l.Doubtful,
	}
}

// An uploaded line has every column but fetched_times.
var (
	fetchedTimesAt  = slices.Index(lineColumns, "fetched_times")
	uploadedColumns = slices.Delete(slices.Clone(lineColumns), fetchedTimesAt, fetchedTimesAt+1)
)

func uploadedValues(l rail.BookedLine) []any {
	return slices.Delete(lineValues(l), fetchedTimesAt, fetchedTimesAt+1)
}

const (
	// A line that was stored before fetched_times existed has NULL there, and its statement says how it came.
	selectMerged = `SELECT reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row,
		coalesce(fetched_times, (SELECT CASE WHEN s.uploaded_by IS NULL THEN times END FROM statements s WHERE s.id = statement_id), 0), doubtful
		FROM statement_lines WHERE route = $1 AND `
	selectUploaded = `SELECT reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row, 0, doubtful
		FROM uploaded_lines WHERE route = $1 AND `

	forEachReference = `SELECT l.* FROM unnest($2::text[], $3::integer[]) AS w (wanted, most), LATERAL `
)

// MergedLines returns a route's lines under each of some references, up to a limit for each. They
// are those of its fetched statements, with overlaps merged, and of any uploads from before each kept its own.
func MergedLines(ctx context.Context, db postgres.Querier, route string, references []string, limits []int) (map[string][]rail.BookedLine, error) {
	few, whole, err := allIfFew(ctx, db, selectMerged+`reference = ANY ($2) ORDER BY reference, route, day, amount LIMIT $3`, route, references, limits)
	if err != nil || whole {
		return few, err
	}
	lines, err := postgres.All(ctx, db, scanLine, forEachReference+`(`+selectMerged+`reference = wanted ORDER BY day, amount LIMIT most) l`, route, references, limits)
	return byReference(lines), err
}

// UploadedLines is MergedLines for uploads, each of which has its own. The lines of
// withdrawn statements have a limit of their own, so that they crowd no others out.
func UploadedLines(ctx context.Context, db postgres.Querier, route string, references []string, limits []int, withdrawn []id.Statement) (map[string][]rail.BookedLine, error) {
	const inOrder = ` ORDER BY reference, statement_id, day, amount LIMIT `
	few, whole, err := allIfFew(ctx, db, selectUploaded+`reference = ANY ($2)`+inOrder+`$3`, route, references, limits)
	if err != nil || whole {
		return few, err
	}
	lines, err := postgres.All(ctx, db, scanLine, forEachReference+`(
			(`+selectUploaded+`reference = wanted AND statement_id <> ALL ($4)`+inOrder+`most) UNION ALL
			(`+selectUploaded+`reference = wanted AND statement_id = ANY ($4)`+inOrder+`most)) l`,
		route, references, limits, append([]id.Statement{}, withdrawn...))
	return byReference(lines), err
}

// allIfFew reads the lines of all the references in one scan, which is much cheaper than a query for each.
// It gives up once it has read more than they usually have, or if any is over its limit.
func allIfFew(ctx context.Context, db postgres.Querier, query, route string, references []string, limits []int) (_ map[string][]rail.BookedLine, whole bool, _ error) {
	most := 4*len(references) + 100
	lines, err := postgres.All(ctx, db, scanLine, query, route, references, most)
	found, whole := byReference(lines), len(lines) < most
	for i, reference := range references {
		whole = whole && len(found[reference]) <= limits[i]
	}
	return found, whole, err
}

func byReference(all []rail.BookedLine) map[string][]rail.BookedLine {
	lines := make(map[string][]rail.BookedLine, len(all))
	for _, line := range all {
		lines[line.Reference] = append(lines[line.Reference], line)
	}
	return lines
}

// LinesOfStatement returns a statement's lines that follow one of them, in the order of its file.
func LinesOfStatement(ctx context.Context, db postgres.Querier, statement id.Statement, after rail.BookedLine, limit int) ([]rail.BookedLine, error) {
	return postgres.All(ctx, db, scanLine, linesOfStatementSQL, statement, after.Row, after.Reference, after.Day, after.Amount, limit)
}

// copier is a connection or a transaction.
type copier interface {
	CopyFrom(context.Context, pgx.Identifier, []string, pgx.CopyFromSource) (int64, error)
}

func copyRows[Row any](ctx context.Context, db copier, table string, columns []string, rows []Row, values func(Row) []any) error {
	if len(rows) == 0 {
		return nil
	}
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { return values(rows[i]), nil })
	_, err := db.CopyFrom(ctx, pgx.Identifier{table}, columns, source)
	return err
}
