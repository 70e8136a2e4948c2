package journal

import (
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/write-service/internal/store/cutoff"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	// A page has this many transactions, and the rest of the last one's commit.
	periodPage = 250
	pageBudget = 30 * time.Second
)

// Period reads the transactions that are dated after one time, and at or before another.
type Period struct {
	pool  *pgxpool.Pool
	epoch int64
	next  queries.ListTransactionsInPeriodParams
}

// OpenPeriod returns a period once it can gain no more transactions.
func OpenPeriod(ctx context.Context, pool *pgxpool.Pool, from, to time.Time) (*Period, error) {
	epoch, err := Epoch(ctx, pool)
	if err != nil {
		return nil, err
	}
	if err := cutoff.Await(ctx, pool, "to", to); err != nil {
		return nil, err
	}
	return &Period{pool, epoch, queries.ListTransactionsInPeriodParams{AfterTime: from, AfterCommit: math.MaxUint64, Through: to, LeastRows: periodPage}}, nil
}

// Next returns the next page, which is empty at the end.
func (p *Period) Next(ctx context.Context) (page []Transaction, err error) {
	ctx, cancel := context.WithTimeout(ctx, pageBudget)
	defer cancel()
	from := p.next.AfterTime
	err = ifAttached(ctx, p.pool, func(end queries.GetArchiveEndRow) bool { return from.Before(end.Until) }, func() error {
		page, err = p.read(ctx)
		return err
	})
	return page, err
}

func (p *Period) read(ctx context.Context) ([]Transaction, error) {
	rows, err := queries.On(p.pool).ListTransactionsInPeriod(ctx, p.next)
	if err != nil {
		return nil, err
	}
	headers := make([]header, len(rows))
	for i, row := range rows {
		headers[i], p.next.AfterTime, p.next.AfterCommit = header(row), row.EffectiveAt, row.WrittenBy
	}
	transactions, err := complete(ctx, p.pool, headers)
	if err != nil {
		return nil, err
	}
	return transactions, CheckEpoch(ctx, p.pool, p.epoch)
}
