package verification

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/cutoff"
	"github.com/wonjang/wonjang/write-service/internal/store/journal"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	accountsPerPage = 2000
	pageTimeout     = time.Minute
	keepSlowSum     = 10 * time.Minute // for whoever was told to ask again
)

// pastSum is the adding up of one past trial balance.
type pastSum struct {
	at      time.Time
	epoch   int64
	done    chan struct{} // the rest is set before this is closed
	balance TrialBalance
	err     error
	ended   time.Time
}

// pastSums lets one run at a time, and keeps the last that was slow.
type pastSums struct {
	mu            sync.Mutex
	running, slow *pastSum
}

// BalanceAt returns the trial balance at a past time, in which nothing is held. It has the built-in accounts,
// and those that had an entry by then, so an account that is opened later does not change it.
// If it takes too long, the adding goes on for a later call.
func (c *TrialBalancer) BalanceAt(ctx context.Context, at time.Time) (TrialBalance, error) {
	giveUp := time.After(waitForSum)
	if err := cutoff.Await(ctx, c.Pool, "at", at); err != nil {
		return TrialBalance{}, err
	}
	epoch, err := journal.Epoch(ctx, c.Pool)
	if err != nil {
		return TrialBalance{}, err
	}
	for {
		sum := c.sumToAwait(context.WithoutCancel(ctx), at, epoch)
		select {
		case <-giveUp:
			return TrialBalance{}, errStillAdding
		case <-sum.done:
			if sum.isOf(at, epoch) {
				return sum.balance, sum.err
			}
		}
	}
}

func (s *pastSum) isOf(at time.Time, epoch int64) bool { return s.at.Equal(at) && s.epoch == epoch }

// sumToAwait returns the sum for a time, or another that has to end before that can start.
func (c *TrialBalancer) sumToAwait(ctx context.Context, at time.Time, epoch int64) *pastSum {
	c.past.mu.Lock()
	defer c.past.mu.Unlock()
	if slow := c.past.slow; slow != nil && slow.isOf(at, epoch) && time.Since(slow.ended) < keepSlowSum {
		return slow
	}
	if c.past.running == nil {
		c.past.running = &pastSum{at: at, epoch: epoch, done: make(chan struct{})}
		go c.run(ctx, c.past.running)
	}
	return c.past.running
}

func (c *TrialBalancer) run(ctx context.Context, sum *pastSum) {
	started := time.Now()
	sum.balance, sum.err = c.drawAt(ctx, sum.at)
	if sum.err == nil {
		sum.err = journal.CheckEpoch(ctx, c.Pool, sum.epoch)
	}
	c.past.mu.Lock()
	defer c.past.mu.Unlock()
	if sum.ended = time.Now(); sum.err == nil && sum.ended.Sub(started) >= slowSum {
		c.past.slow = sum
	}
	c.past.running = nil
	close(sum.done)
}

// drawAt reads the accounts a page at a time. It needs no snapshot, since what it reads cannot change.
func (c *TrialBalancer) drawAt(ctx context.Context, at time.Time) (TrialBalance, error) {
	lines := map[[2]string]queries.SumBalancesRow{}
	next := queries.SumBalancesAtParams{Instant: at, MaxRows: accountsPerPage}
	for {
		page, cancel := context.WithTimeout(ctx, pageTimeout)
		parts, err := queries.On(c.Pool).SumBalancesAt(page, next)
		cancel()
		if err != nil || len(parts) == 0 {
			return total(slices.SortedFunc(maps.Values(lines), inOrderOfLines), at), err
		}
		for _, part := range parts {
			next.After = part.LastAccount
			if builtIn := part.Number != "" && part.Name == ""; builtIn {
				part.Accounts = 1
			}
			if key := [2]string{string(part.Currency), part.Number}; part.Accounts > 0 {
				before := lines[key]
				lines[key] = queries.SumBalancesRow{
					Currency: part.Currency, Number: part.Number, Name: part.Name, Type: part.Type, LastEntry: part.LastEntry,
					Accounts: before.Accounts + part.Accounts, Debit: before.Debit + part.Debit, Credit: before.Credit + part.Credit,
				}
			}
		}
	}
}

// inOrderOfLines is the order that SumBalances gives.
func inOrderOfLines(a, b queries.SumBalancesRow) int {
	currency := func(row queries.SumBalancesRow) money.Currency {
		if row.Currency == money.KRW {
			return ""
		}
		return row.Currency
	}
	place := func(row queries.SumBalancesRow) int {
		if row.Number == "" {
			return -1
		}
		return slices.Index(ledger.AccountTypes, ledger.AccountType(row.Type))
	}
	return cmp.Or(cmp.Compare(currency(a), currency(b)), cmp.Compare(place(a), place(b)), cmp.Compare(a.Number, b.Number))
}
