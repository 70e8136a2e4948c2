package ledger

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/read-service/internal/store/queries"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// Period is where a period lies in an account's history, and what else was true when that was read.
type Period struct {
	history.Span
	Cutoff   time.Time // the ledger can gain no entry at or before it
	OpenedAt time.Time
	Holder   string
	Archived int64 // how many of the account's first entries are
}

// Period finds the entries at or after from, and before to. Either may be nil. The caller has checked access.
func (h History) Period(ctx context.Context, account id.Account, from, to *time.Time) (Period, error) {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	row, err := queries.Expecting("account", h.Pool).GetSpan(ctx, queries.GetSpanParams{Account: account, Since: bound(from), Until: bound(to)})
	if err != nil {
		return Period{}, err
	}
	span := history.Span{First: row.FirstNo, End: row.EndNo, AsOf: row.AsOf.UTC()}
	return Period{Span: span, Cutoff: row.Cutoff, OpenedAt: row.OpenedAt, Holder: row.Holder, Archived: row.Archived}, clock.CheckPast(row.AsOf)
}

// Refusal is the answer about archived entries. It says where the archive ends, so that a caller can ask for what follows.
func (h History) Refusal(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	var until *time.Time
	if err := h.Pool.QueryRow(ctx, `SELECT archived_until()`).Scan(&until); err != nil || until == nil {
		return history.ErrArchived // which is true without the time
	}
	return problem.Archived("History up to " + until.UTC().Format(time.RFC3339Nano))
}

// bound gives a named query a time. The zero time means no bound there, so one that is exactly that is moved by a microsecond.
func bound(at *time.Time) time.Time {
	switch at = roundUp(at); {
	case at == nil:
		return time.Time{}
	case at.IsZero():
		return at.Add(time.Microsecond)
	}
	return *at
}

// BalanceAfter returns an account's balance after one of its entries, which is zero before the first.
func (h History) BalanceAfter(ctx context.Context, account id.Account, sequenceNo int64) (money.Amount, error) {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	balance, err := queries.On(h.Pool).GetBalanceAfter(ctx, account, sequenceNo)
	return money.Amount(balance), err
}

// Blocks returns the full blocks that a span has entries in, oldest first.
func (h History) Blocks(ctx context.Context, account id.Account, span history.Span) ([]history.Block, error) {
	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	var ends []int64
	for first := history.BlockStart(span.First, history.BlockSize); first < span.End; first += history.BlockSize {
		ends = append(ends, first+history.BlockSize-1)
	}
	rows, err := queries.On(h.Pool).ListTransactionsAt(ctx, account, ends)
	blocks := make([]history.Block, len(rows))
	for i, row := range rows {
		blocks[i] = history.Block{Account: account, First: row.SequenceNo - history.BlockSize + 1, Last: row.TransactionID}
	}
	return blocks, err
}
