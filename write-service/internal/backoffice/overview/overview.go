// Package overview tells operators what waits for them, and how the bank is
// faring. Each figure costs a bounded number of rows, however long history is.
package overview

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	maxCounted = 10_000
	sampled    = 1000
)

// Read returns the overview, with the hours of the network's currency.
func Read(ctx context.Context, pool *pgxpool.Pool, network *routing.Network) (o opsmodel.Overview, err error) {
	currency := cmp.Or(network.Currency, money.KRW)
	o.AsOf, o.Currency = clock.Now().UTC(), currency
	q := queries.On(pool)
	queues, err := q.ListOperatorQueues(ctx, maxCounted)
	if err != nil {
		return o, err
	}
	breaks, err := q.SumUnclearedBreaks(ctx, maxCounted)
	if err != nil {
		return o, err
	}
	for _, row := range queues {
		queue := opsmodel.Queue{Name: row.Name, Count: row.Count, Capped: row.Capped, OldestAt: row.OldestAt}
		if row.Name == "breaks" {
			queue.Differences = differences(breaks)
		}
		if row.Name == "claims" {
			if queue.NotRepaid, err = q.CountUnpaidClaims(ctx, maxCounted); err != nil {
				return o, err
			}
		}
		o.Queues = append(o.Queues, queue)
	}
	if o.MissingStatements, err = missingStatements(ctx, pool, network); err != nil {
		return o, err
	}
	o.Queues = append(o.Queues, queueOf(o.MissingStatements))
	hours, err := q.ListAccountHours(ctx, ledger.ClearingAccount.Number(currency))
	if err != nil {
		return o, err
	}
	for _, row := range hours {
		o.Hours = append(o.Hours, opsmodel.ClearingHour{From: row.StartsAt, Postings: row.Postings, Balance: money.Amount(row.Balance)})
	}
	latest, err := q.CountLatestTransfers(ctx, sampled)
	for _, row := range latest {
		o.Latest = append(o.Latest, opsmodel.Standing{Status: row.Status, Reason: row.Reason, Count: row.Count})
	}
	return o, err
}
