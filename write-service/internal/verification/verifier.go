// Package verification checks the whole ledger while the bank goes on.
//
// It reads a page at a time, since one snapshot for all of history would keep vacuum
// from the busiest tables for hours. Traffic causes no finding, because rows that
// have to agree and can still change are always read by one statement.
package verification

import (
	"context"
	"crypto/ed25519"
	"embed"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/seal"
)

const pageSize = 2000

//go:embed sql
var files embed.FS

func statement(name string) string {
	text, err := files.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Verifier only reads.
type Verifier struct {
	Pool   *pgxpool.Pool
	Trail  audit.Trail
	Key    ed25519.PublicKey // of the seals
	Folder seal.Folder       // "" if checkpoints have no copies
}

// Progress is a verification so far. Its zero value is at the start.
type Progress struct {
	Report
	Pass   int            `json:"pass"`
	Cursor jsontext.Value `json:"cursor,omitzero"` // within the pass
}

// pass is one walk through a table.
type pass struct {
	check Check // the one that fails if the table cannot be read
	table string
	page  func(Verifier, context.Context, *Progress) (more bool, err error)
}

// A stored verification names its pass by position, so a new one goes last.
var passes = []pass{
	{Seals, "checkpoints", from(Verifier.checkSeal)},
	{Audit, "audit_events", from(Verifier.checkAudit)},
	{Transactions, "ledger_transactions", from(Verifier.checkTransactions)},
	{Postings, "transfers", from(Verifier.checkTransfers)},
	{Sequences, "ledger_entries", from(Verifier.checkEntries)},
	{Balances, "accounts", from(Verifier.checkAccounts)},
	{Holds, "accounts", from(Verifier.checkHolds)},
	{Seals, "audit_events", from(Verifier.checkLosses)},
	{Balances, "open_items", from(Verifier.checkOpenItems)},
}

// from lets each pass keep its place in a type of its own.
func from[Cursor any](page func(Verifier, context.Context, *Cursor, *Report) (bool, error)) func(Verifier, context.Context, *Progress) (bool, error) {
	return func(v Verifier, ctx context.Context, p *Progress) (more bool, err error) {
		var at Cursor
		if p.Cursor != nil {
			if err := json.Unmarshal(p.Cursor, &at); err != nil {
				return false, err
			}
		}
		if more, err = page(v, ctx, &at, &p.Report); err == nil {
			p.Cursor, err = json.Marshal(at)
		}
		return more, err
	}
}

// Done reports whether every check has run.
func (p Progress) Done() bool { return p.Pass >= len(passes) }

// Step checks one more page. After an error, p is as it was.
func (v Verifier) Step(ctx context.Context, p *Progress) error {
	next, current := *p, passes[p.Pass]
	more, err := current.page(v, ctx, &next)
	if _, badValue := errors.AsType[pgx.ScanArgError](err); badValue || postgres.Faulty(err) {
		// The schema is not ours any more, and no later try would get further.
		next.find(current.check, current.table, "could not be checked to the end: %.200s", err)
	} else if err != nil {
		return err
	}
	if !more {
		next.Pass, next.Cursor = next.Pass+1, nil
	}
	*p = next
	return nil
}

// page runs a query whose last argument is its limit. It returns a page of rows,
// and the row that the next page starts with, if there is one.
func page[Row any](ctx context.Context, pool *pgxpool.Pool, query string, start ...any) (rows []Row, next *Row, err error) {
	found, _ := pool.Query(ctx, query, append(start, pageSize+1)...) // found reports the error
	if rows, err = pgx.CollectRows(found, pgx.RowToStructByPos[Row]); err != nil || len(rows) <= pageSize {
		return rows, nil, err
	}
	return rows[:pageSize], &rows[pageSize], nil
}
