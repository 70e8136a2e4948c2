package staff

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/store/cutoff"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// BalanceQuestion asks for any account's balance, a customer's or the bank's own.
type BalanceQuestion struct {
	Account id.Account
	At      *time.Time // nil for the present
}

func (s Services) getBalance(ctx context.Context, _ bool, asked BalanceQuestion) (ledgermodel.Balance, error) {
	account, err := queries.Expecting("account", s.Pool).GetPresentBalance(ctx, asked.Account)
	if err != nil {
		return ledgermodel.Balance{}, err
	}
	view := ledgermodel.Balance{AccountID: asked.Account, Currency: account.Currency}
	if asked.At == nil {
		view.LedgerBalance, view.AvailableBalance, view.AsOf = account.LedgerBalance, new(account.LedgerBalance-account.ReservedAmount), account.AsOf
		return view, clock.CheckPast(view.AsOf)
	}
	if err := cutoff.Await(ctx, s.Pool, "at", *asked.At); err != nil {
		return view, err
	}
	then, err := queries.On(s.Pool).GetBalanceAt(ctx, asked.Account, *asked.At)
	view.LedgerBalance, view.AsOf = money.Amount(then), *asked.At
	return view, err
}
