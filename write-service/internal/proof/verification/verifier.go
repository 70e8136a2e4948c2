// Package verification checks the ledger while the bank goes on. A full verification reads all
// that the database has. The routine one gives the same checks only what is new.
//
// It reads a page at a time, since one snapshot for all of history would keep vacuum
// from the busiest tables for hours. Traffic causes no finding, because rows that
// have to agree and can still change are always read by one statement.
package verification

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/ledgerscan"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

const pageSize = 2000

// Verifier runs the checks. It never changes the ledger.
type Verifier struct {
	Pool   *pgxpool.Pool
	Trail  audittrail.Trail
	Keys   *keyfile.File // of the seals
	Folder seal.Folder   // "" if checkpoints have no copies

	period  int  // whose opening balances stand for all earlier entries
	routine bool // it reads only what is new
}

// Progress is a full verification so far. Its zero value is at the start.
type Progress struct {
	Report
	StartedAt   time.Time      `json:"started_at,omitzero"`
	FirstPeriod int            `json:"first_period"` // the oldest that is attached, from whose cut it starts
	Pass        int            `json:"pass"`
	Cursor      jsontext.Value `json:"cursor,omitzero"` // within the pass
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
	{Audit, "audit_events", byCommit(Verifier.checkAudit)},
	{Transactions, "ledger_transactions", byCommit(Verifier.checkTransactions)},
	byID(Postings, "transfers", pageSize, Verifier.checkTransfers),
	{Sequences, "ledger_entries", withCursor(Verifier.checkEntries)},
	byID(Balances, "accounts", pageSize, Verifier.checkAccounts),
	{Holds, "accounts", withCursor(Verifier.checkHolds)},
	{Seals, "audit_events", withCursor(Verifier.checkLosses)},
	{Balances, "open_items", withCursor(Verifier.checkOpenItems)},
	{Postings, "breaks", withCursor(Verifier.checkBookings)},
	byID(Customers, "customers", pageSize, Verifier.checkLeavers),
	byID(Postings, "vouchers", pageSize, Verifier.checkVouchers),
	byID(Holds, "holds", pageSize, Verifier.checkCaptures),
	byID(Postings, "batches", 1, Verifier.checkBatches),
	{Postings, "imports", withCursor(Verifier.checkImports)},
	byID(Postings, "standing_orders", 100, Verifier.checkStandingOrders), // each brings all of its runs
	{Seals, "cuts", withCursor(Verifier.checkCuts)},
	{Seals, "opening_balances", withCursor(Verifier.checkOpenings)},
	{Seals, "periods", withCursor(Verifier.checkPeriods)},
}

// byCommit walks the sealed tables, and gives a check each range of commits. What the check returns is for routine verification.
func byCommit(check func(Verifier, context.Context, sealedrows.Range, *Report) (touched, error)) func(Verifier, context.Context, *Progress) (bool, error) {
	return withCursor(func(v Verifier, ctx context.Context, from *uint64, r *Report) (bool, error) {
		commits, more, err := sealedrows.FirstPiece(ctx, v.Pool, sealedrows.Range{From: *from, To: math.MaxUint64}, pageSize)
		if err == nil {
			*from = commits.To
			_, err = check(v, ctx, commits, r)
		}
		return more && err == nil, err
	})
}

// rowCheck checks those of a table's rows that have some ids.
type rowCheck func(v Verifier, ctx context.Context, ids [][16]byte, r *Report) error

// byID walks a table, and gives a check each page of ids.
func byID(name Check, table string, size int, check rowCheck) pass {
	return pass{name, table, withCursor(func(v Verifier, ctx context.Context, first *uuid.UUID, r *Report) (more bool, err error) {
		ids, err := ledgerscan.IDs(ctx, v.Pool, table, *first, size+1)
		if more = len(ids) > size; more {
			ids, *first = ids[:size], ids[size]
		}
		if err == nil {
			err = check(v, ctx, ids, r)
		}
		return more && err == nil, err
	})}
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

// Step checks one more page. After an error, p is as it was. If a period has been detached or attached, p starts again.
func (v Verifier) Step(ctx context.Context, p *Progress) error {
	next, current := *p, passes[p.Pass]
	v.period = p.FirstPeriod
	more, err := current.page(v, ctx, &next)
	switch first, err := queries.On(v.Pool).GetOldestAttachedPeriod(ctx); {
	case err != nil:
		return err
	case first != p.FirstPeriod:
		*p = Progress{StartedAt: p.StartedAt, FirstPeriod: first}
		return nil
	}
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
