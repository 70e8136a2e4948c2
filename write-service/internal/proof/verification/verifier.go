// Package verification checks the whole ledger while the bank goes on.
//
// It reads a page at a time, since one snapshot for all of history would keep vacuum
// from the busiest tables for hours. Traffic causes no finding, because rows that
// have to agree and can still change are always read by one statement.
package verification

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

const pageSize = 2000

// Verifier runs the checks. It never changes the ledger.
type Verifier struct {
	Pool   *pgxpool.Pool
	Trail  audittrail.Trail
	Keys   *keyfile.File // of the seals
	Folder seal.Folder   // "" if checkpoints have no copies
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
	{Seals, "checkpoints", withCursor(Verifier.checkSeal)},
	{Audit, "audit_events", withCursor(Verifier.checkAudit)},
	{Transactions, "ledger_transactions", withCursor(Verifier.checkTransactions)},
	{Postings, "transfers", withCursor(Verifier.checkTransfers)},
	{Sequences, "ledger_entries", withCursor(Verifier.checkEntries)},
	{Balances, "accounts", withCursor(Verifier.checkAccounts)},
	{Holds, "accounts", withCursor(Verifier.checkHolds)},
	{Seals, "audit_events", withCursor(Verifier.checkLosses)},
	{Balances, "open_items", withCursor(Verifier.checkOpenItems)},
	{Postings, "breaks", withCursor(Verifier.checkBookings)},
	{Customers, "customers", withCursor(Verifier.checkLeavers)},
	{Postings, "vouchers", withCursor(Verifier.checkVouchers)},
	{Holds, "holds", withCursor(Verifier.checkCaptures)},
	{Postings, "batches", withCursor(Verifier.checkBatch)},
	{Postings, "imports", withCursor(Verifier.checkImports)},
	{Postings, "standing_orders", withCursor(Verifier.checkStandingOrders)},
}

// withCursor adapts a check that keeps its place in a type of its own to the JSON that Progress stores.
func withCursor[Cursor any](page func(Verifier, context.Context, *Cursor, *Report) (bool, error)) func(Verifier, context.Context, *Progress) (bool, error) {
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
		// The schema has been tampered with, so no later try would get further.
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

// splitPage takes the result of asking for one row more than a page. It returns the page, and the
// row that the next page starts with, if there is one.
func splitPage[Row any](rows []Row) (page []Row, next *Row) {
	if len(rows) <= pageSize {
		return rows, nil
	}
	return rows[:pageSize], &rows[pageSize]
}
