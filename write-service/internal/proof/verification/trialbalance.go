package verification

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/singleflight"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
)

const (
	sumTimeout  = 5 * time.Minute
	waitForSum  = 7 * time.Second // less than a request's own limit
	slowSum     = time.Second     // a sum that takes this long is cached
	cacheFactor = 10              // for this many times as long as it took
)

var errStillAdding = &problem.Error{
	Kind: problem.Unavailable, Code: "still_adding", Detail: "The balances are still being added up. Ask again shortly.", RetryAfter: 5 * time.Second,
}

// TrialBalance adds up every account's balance in one snapshot, to show that the books of each
// currency sum to zero.
type TrialBalance struct {
	AsOf       time.Time
	Balanced   bool
	Currencies []CurrencyTotals
}

// CurrencyTotals is the trial balance of one currency.
type CurrencyTotals struct {
	Currency money.Currency
	Lines    []TrialBalanceLine
	Debit    money.Amount
	Credit   money.Amount
	Held     money.Amount
	Accounts int64
}

// TrialBalanceLine is all the customers' accounts, or one of the bank's own.
type TrialBalanceLine struct {
	Number    string // empty for the customers'
	Name      string // only of an account that the bank has defined
	Type      ledger.AccountType
	Accounts  int64
	Debit     money.Amount
	Credit    money.Amount
	Held      money.Amount
	LastEntry int64 // of one of the bank's own accounts, the number of the last entry that is counted
}

// TrialBalancer draws up trial balances. Each reads every account, so concurrent callers share one, and a
// slow one is cached: however often it is asked for, a large bank spends at most
// a tenth of one connection on it.
type TrialBalancer struct {
	Pool *pgxpool.Pool

	past pastSums

	flight      singleflight.Group // which also guards the fields below
	cached      TrialBalance
	cachedUntil time.Time
}

// Balance returns the trial balance. If that takes too long, the adding goes on for a later call.
func (c *TrialBalancer) Balance(ctx context.Context) (TrialBalance, error) {
	done := c.flight.DoChan("", func() (any, error) {
		started := time.Now()
		if started.Before(c.cachedUntil) {
			return c.cached, nil
		}
		balance, err := c.draw(context.WithoutCancel(ctx))
		if took := time.Since(started); err == nil && took >= slowSum {
			c.cached, c.cachedUntil = balance, time.Now().Add(cacheFactor*took)
		}
		return balance, err
	})
	select {
	case result := <-done:
		balance, _ := result.Val.(TrialBalance)
		return balance, result.Err
	case <-time.After(waitForSum):
		return TrialBalance{}, errStillAdding
	}
}

func (c *TrialBalancer) draw(ctx context.Context) (TrialBalance, error) {
	ctx, cancel := context.WithTimeout(ctx, sumTimeout)
	defer cancel()
	var lines []queries.SumBalancesRow
	at := clock.Now().UTC()
	err := pgx.BeginFunc(ctx, c.Pool, func(tx pgx.Tx) (err error) {
		if err := postgres.PlanForBulk(ctx, tx); err != nil {
			return err
		}
		lines, err = queries.On(tx).SumBalances(ctx)
		return err
	})
	return total(lines, at), postgres.Explain(err)
}

// total adds up rows that are grouped by currency.
func total(rows []queries.SumBalancesRow, at time.Time) TrialBalance {
	b := TrialBalance{AsOf: at, Balanced: true}
	for i, row := range rows {
		if i == 0 || rows[i-1].Currency != row.Currency {
			b.Currencies = append(b.Currencies, CurrencyTotals{Currency: row.Currency})
		}
		line := TrialBalanceLine{
			Number: row.Number, Name: row.Name, Type: ledger.AccountType(row.Type), Accounts: row.Accounts,
			Debit: money.Amount(row.Debit), Credit: money.Amount(row.Credit), Held: money.Amount(row.Held), LastEntry: row.LastEntry,
		}
		c := &b.Currencies[len(b.Currencies)-1]
		c.Lines, c.Debit, c.Credit = append(c.Lines, line), c.Debit+line.Debit, c.Credit+line.Credit
		c.Held, c.Accounts = c.Held+line.Held, c.Accounts+line.Accounts
	}
	for _, c := range b.Currencies {
		b.Balanced = b.Balanced && c.Debit == c.Credit
	}
	return b
}
