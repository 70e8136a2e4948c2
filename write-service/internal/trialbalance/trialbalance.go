// Package trialbalance adds up every account's balance, to show that the books of
// each currency sum to zero.
package trialbalance

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/singleflight"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
)

const (
	longestSum  = 5 * time.Minute
	longestWait = 7 * time.Second // within a request's own limit
	costlyFrom  = time.Second
	keptFor     = 10 // times as long as it took
)

var errStillAdding = &problem.Error{
	Kind: problem.Unavailable, Code: "still_adding", Detail: "The balances are still being added up. Ask again shortly.", RetryAfter: 5 * time.Second,
}

// Balance is the trial balance, from one snapshot.
type Balance struct {
	AsOf       time.Time  `json:"as_of"`
	Balanced   bool       `json:"balanced"`
	Currencies []Currency `json:"currencies"`
}

// Currency is one currency's books.
type Currency struct {
	Currency money.Currency `json:"currency"`
	Lines    []Line         `json:"lines"`
	Debit    money.Amount   `json:"debit"`
	Credit   money.Amount   `json:"credit"`
}

// Line is all the customers' accounts, or one of the bank's own.
type Line struct {
	Currency money.Currency `json:"-"`
	Name     string         `json:"name"`
	Accounts int64          `json:"accounts"`
	Debit    money.Amount   `json:"debit"`
	Credit   money.Amount   `json:"credit"`
	Held     money.Amount   `json:"held"`
}

// Clerk draws trial balances. One reads every account, so callers share it, and a
// costly one is kept: however often it is asked for, a large bank spends at most
// a tenth of one connection on it.
type Clerk struct {
	Pool *pgxpool.Pool

	flight    singleflight.Group // which also guards the rest
	kept      Balance
	keptUntil time.Time
}

// Balance returns the trial balance. If that takes too long, the adding goes on for a later call.
func (c *Clerk) Balance(ctx context.Context) (Balance, error) {
	done := c.flight.DoChan("", func() (any, error) {
		started := time.Now()
		if started.Before(c.keptUntil) {
			return c.kept, nil
		}
		balance, err := c.draw(context.WithoutCancel(ctx))
		if took := time.Since(started); err == nil && took >= costlyFrom {
			c.kept, c.keptUntil = balance, time.Now().Add(keptFor*took)
		}
		return balance, err
	})
	select {
	case result := <-done:
		balance, _ := result.Val.(Balance)
		return balance, result.Err
	case <-time.After(longestWait):
		return Balance{}, errStillAdding
	}
}

func (c *Clerk) draw(ctx context.Context) (Balance, error) {
	ctx, cancel := context.WithTimeout(ctx, longestSum)
	defer cancel()
	var lines []Line
	at := clock.Now().UTC()
	err := pgx.BeginFunc(ctx, c.Pool, func(tx pgx.Tx) (err error) {
		if err := postgres.PlanForBulk(ctx, tx); err != nil {
			return err
		}
		lines, err = postgres.All(ctx, tx, pgx.RowToStructByPos[Line], `
			SELECT currency, CASE WHEN owner_id IS NULL THEN split_part(number, '-', 1) ELSE 'customers' END, count(*),
			       sum(greatest(-ledger_balance, 0))::bigint, sum(greatest(ledger_balance, 0))::bigint, sum(reserved_amount)::bigint
			FROM accounts GROUP BY 1, 2 ORDER BY currency <> 'KRW', 1, bool_or(owner_id IS NULL), 2`)
		return err
	})
	return total(lines, at), postgres.Explain(err)
}

// total takes lines that are grouped by currency.
func total(lines []Line, at time.Time) Balance {
	b := Balance{AsOf: at, Balanced: true}
	for i, line := range lines {
		if i == 0 || lines[i-1].Currency != line.Currency {
			b.Currencies = append(b.Currencies, Currency{Currency: line.Currency})
		}
		c := &b.Currencies[len(b.Currencies)-1]
		c.Lines, c.Debit, c.Credit = append(c.Lines, line), c.Debit+line.Debit, c.Credit+line.Credit
	}
	for _, c := range b.Currencies {
		b.Balanced = b.Balanced && c.Debit == c.Credit
	}
	return b
}
