package ledger

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
)

const historyTimeout = 3 * time.Second

//go:embed history.sql
var historySQL string

// archivedSQL follows historySQL, whose locks keep periods from being detached or attached in between.
const archivedSQL = `SELECT archived, greatest($5::bigint, first_entry_since($1, $3), 1), least($2::bigint, first_entry_since($1, $4))
	FROM archived_entries($1) archived WHERE archived > 0`

// History reads accounts' entries.
type History struct {
	Pool *pgxpool.Pool // of its own, so that history cannot starve balances
}

// Read returns a page, in one round trip. The caller has checked access.
func (h History) Read(ctx context.Context, q history.Query) (page history.Page, err error) {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	before := int64(money.MaxAmount)
	if q.Before != nil {
		before = *q.Before
	}
	pipeline := &pgx.Batch{}
	pipeline.Queue(`SELECT ledger_as_of()`).QueryRow(func(row pgx.Row) error { return row.Scan(&page.AsOf) })
	pipeline.Queue(historySQL, q.Account, before, roundUp(q.From), roundUp(q.To), q.Limit+1,
		q.Since, q.Direction, q.MinAmount, q.MaxAmount).Query(func(rows pgx.Rows) error {
		page.Entries, err = scanEntries(rows, q.Delegate)
		return err
	})
	var archived int64
	var span history.Span // that the query asks for; it is empty unless some of the account's entries are archived
	pipeline.Queue(archivedSQL, q.Account, before, roundUp(q.From), roundUp(q.To), q.Since).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&archived, &span.First, &span.End}, func() error { return nil })
		return err
	})
	if err := h.Pool.SendBatch(ctx, pipeline).Close(); err != nil {
		return history.Page{}, postgres.Explain(err)
	}
	if err := clock.CheckPast(page.AsOf); err != nil {
		return history.Page{}, err
	}
	if len(page.Entries) > q.Limit {
		page.Entries = page.Entries[:q.Limit]
		page.Next = &page.Entries[q.Limit-1].SequenceNo
	}
	page.AsOf = page.AsOf.UTC()
	switch {
	case span.Len() == 0 || span.First > archived:
		return page, nil
	case q.Since > 0:
		return history.Page{}, history.ErrArchived
	}
	return page.EndingAtArchive(archived)
}

// roundUp keeps a bound's meaning in PostgreSQL, which would drop its nanoseconds.
func roundUp(at *time.Time) *time.Time {
	if at == nil {
		return nil
	}
	return new(at.Add(time.Microsecond - 1).Truncate(time.Microsecond))
}

func scanEntries(rows pgx.Rows, delegate bool) (entries []history.Entry, err error) {
	var e history.Entry
	var sentBack []string
	seen, other := history.Viewpoint{Delegate: delegate}, &e.Counterparty
	_, err = pgx.ForEachRow(rows, []any{
		&e.SequenceNo, &e.TransferID, &e.TransactionID, &e.Kind, &e.Direction, &e.Amount, &e.BalanceAfter, &e.Memo, &e.PostedAt, &e.Description,
		&seen.Rail, &seen.Role, &seen.OwnMove, &other.BankCode, &other.AccountNumber, &other.Name, &other.Account, &other.AccountName, &e.NameAwaited,
		&e.Returned, &sentBack, &e.Batch, &e.StandingOrder,
	}, func() error {
		e.PostedAt = e.PostedAt.UTC()
		e.Returned = e.Returned || len(sentBack) > 0 && slices.Contains(sentBack, e.TransferID.String())
		entries = append(entries, e.ForCustomer(seen))
		return nil
	})
	return entries, err
}
