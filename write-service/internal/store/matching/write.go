package matching

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

//go:embed revise_lines.sql
var reviseLinesSQL string

// Lock takes one of a route's numbered locks until the transaction ends, and returns
// the database's time when it was granted. It fails if that clock is wrong.
func Lock(ctx context.Context, tx pgx.Tx, route string, number int) (now time.Time, err error) {
	asked := clock.Ask()
	batch := &pgx.Batch{}
	batch.Queue(`SET LOCAL lock_timeout = '30s'`)
	batch.Queue(`SELECT clock_timestamp() FROM pg_advisory_xact_lock(hashtext('statements of ' || $1), $2)`, route, number).
		QueryRow(func(row pgx.Row) error { return row.Scan(&now) })
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return now, err
	}
	return now, asked.Check(now)
}

// Result is what comparing one batch of a route's references has to store.
type Result struct {
	Route      string
	Statement  id.Statement // the one being matched; zero if references are only being compared again
	References []string     // all that were compared

	AddedLines, RevisedLines []rail.BookedLine // of a fetched statement
	// An upload's lines. Those under a reference that had none are surely new; the others may be stored already.
	NewUploadedLines, OtherUploadedLines []rail.BookedLine

	OpenedBreaks, ClearedBreaks []queries.Break
	Watches                     []Watch // these replace all earlier ones of the references
}

// Watch asks for a reference to be compared again at a time.
type Watch struct {
	Reference string
	DueAt     time.Time
}

// Write stores a result. The transaction's commit will not wait for the disk: a batch that
// a crash undoes is simply done again, and the commit that finishes a statement waits for all before it.
func Write(ctx context.Context, tx pgx.Tx, r Result) error {
	withRoute := func(columns []any) []any { return append([]any{r.Route}, columns...) }
	batch := &pgx.Batch{}
	batch.Queue(`SET LOCAL synchronous_commit = off`)
	batch.Queue(reviseLinesSQL, withRoute(postgres.Columns(r.RevisedLines, lineValues))...)
	batch.Queue(`INSERT INTO uploaded_lines (route, `+strings.Join(uploadedColumns, ", ")+`)
		SELECT $1, * FROM unnest($2::text[], $3::date[], $4::bigint[], $5::text[], $6::integer[], $7::timestamptz[], $8::text[], $9::text[],
		                         $10::uuid[], $11::integer[], $12::boolean[])
		ON CONFLICT DO NOTHING`, withRoute(postgres.Columns(r.OtherUploadedLines, uploadedValues))...)
	batch.Queue(`UPDATE breaks b SET status = 'cleared', cleared_at = clock_timestamp(), cleared_because = u.because
		FROM unnest($1::uuid[], $2::text[]) u (id, because) WHERE b.id = u.id`,
		postgres.Columns(r.ClearedBreaks, func(b queries.Break) []any { return []any{b.ID, b.ClearedBecause} })...)
	batch.Queue(`DELETE FROM statement_watches WHERE reference = ANY ($2) AND route = $1`, r.Route, r.References)
	batch.Queue(`INSERT INTO statement_watches (route, reference, due_at) SELECT $1, * FROM unnest($2::text[], $3::timestamptz[])`,
		withRoute(postgres.Columns(r.Watches, func(w Watch) []any { return []any{w.Reference, w.DueAt} }))...)
	// A break may have been booked since it was read, and nothing else would then compare its reference again.
	batch.Queue(`INSERT INTO statement_watches (route, reference, due_at)
		SELECT route, reference, now() FROM breaks WHERE id = ANY ($1::uuid[]) AND booked_amount <> 0 ON CONFLICT DO NOTHING`,
		postgres.Columns(r.ClearedBreaks, func(b queries.Break) []any { return []any{b.ID} })...)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}

	err := copyRows(ctx, tx, "statement_lines", append(slices.Clip(lineColumns), "route"), r.AddedLines,
		func(l rail.BookedLine) []any { return append(lineValues(l), r.Route) })
	if err != nil {
		return err
	}
	err = copyRows(ctx, tx, "uploaded_lines", append(slices.Clip(uploadedColumns), "route"), r.NewUploadedLines,
		func(l rail.BookedLine) []any { return append(uploadedValues(l), r.Route) })
	if err != nil || len(r.OpenedBreaks) == 0 {
		return err
	}
	breakColumns := []string{"id", "route", "reference", "transfer_id", "statement_id", "opened_at", "ours", "theirs", "currency", "suggested_cause", "urgent"}
	err = copyRows(ctx, tx, "breaks", breakColumns, r.OpenedBreaks, func(b queries.Break) []any {
		return []any{b.ID, r.Route, b.Reference, b.TransferID, r.Statement, b.OpenedAt, int64(b.Ours), int64(b.Theirs), string(b.Currency), b.SuggestedCause, b.Urgent}
	})
	if err != nil {
		return err
	}
	return queries.On(tx).CountStatementBreaks(ctx, len(r.OpenedBreaks), r.Statement)
}
