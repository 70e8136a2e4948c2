package ledger

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/store/queries"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/past"
)

// BalanceAt returns an account's balance at a past time, once that can no longer change. The caller has checked access.
func (h History) BalanceAt(ctx context.Context, account id.Account, at time.Time) (balance int64, err error) {
	err = past.Await(ctx, "at", at, func() (time.Time, error) {
		ctx, cancel := context.WithTimeout(ctx, historyTimeout)
		defer cancel()
		row, err := queries.On(h.Pool).GetBalanceAt(ctx, account, at)
		balance = row.Balance
		return row.Reached, err
	})
	return balance, err
}
