// Package overview tells operators what waits for them, and how the bank is
// faring. Each figure costs a bounded number of rows, however long history is.
package overview

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const (
	maxCounted = 10_000
	sampled    = 1000
)

var (
	//go:embed queues.sql
	selectQueues string
	//go:embed hours.sql
	selectHours string
)

// Overview is the bank at a glance.
type Overview struct {
	AsOf     time.Time      `json:"as_of"`
	Queues   []Queue        `json:"queues"`
	Currency money.Currency `json:"currency"`
	Hours    []Hour         `json:"hours"`
	Latest   []Standing     `json:"latest"`
}

// Queue is work that waits for people.
type Queue struct {
	Name     string    `json:"name"`
	Count    int64     `json:"count"`
	Capped   bool      `json:"capped"`
	OldestAt time.Time `json:"oldest_at,omitzero"`
}

// Hour is one hour of the clearing account.
type Hour struct {
	From     time.Time    `json:"from"`
	Postings int64        `json:"postings"`
	Balance  money.Amount `json:"balance"`
}

// Standing counts the latest transfers that stand alike.
type Standing struct {
	Status transfer.Status `json:"status"`
	Reason transfer.Reason `json:"reason,omitzero"`
	Count  int64           `json:"count"`
}

// Read returns the overview, with the hours of the network's currency.
func Read(ctx context.Context, pool *pgxpool.Pool, currency money.Currency) (o Overview, err error) {
	o.AsOf, o.Currency = clock.Now().UTC(), currency
	if o.Queues, err = postgres.All(ctx, pool, scanQueue, selectQueues, maxCounted); err != nil {
		return o, err
	}
	if o.Hours, err = postgres.All(ctx, pool, scanHour, selectHours, ledger.ClearingNumber(currency)); err != nil {
		return o, err
	}
	o.Latest, err = postgres.All(ctx, pool, pgx.RowToStructByPos[Standing], `
		SELECT status, coalesce(CASE status WHEN 'FAILED' THEN steps -> -1 ->> 'reason' END, ''), count(*)
		FROM (SELECT status, steps FROM transfers ORDER BY id DESC LIMIT $1) latest GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`, sampled)
	return o, err
}

func scanQueue(row pgx.CollectableRow) (q Queue, err error) {
	err = row.Scan(&q.Name, &q.Count, &q.Capped, (*zeronull.Timestamptz)(&q.OldestAt))
	q.OldestAt = q.OldestAt.UTC()
	return q, err
}

func scanHour(row pgx.CollectableRow) (h Hour, err error) {
	err = row.Scan(&h.From, &h.Postings, &h.Balance)
	h.From = h.From.UTC()
	return h, err
}
