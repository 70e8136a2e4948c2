package staff

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/overview"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
)

func (s Services) getOverview(ctx context.Context, _ operator.Operator, _ None) (opsmodel.Overview, error) {
	return overview.Read(ctx, s.Pool, s.Network)
}

// getTrialBalance gives the present one if at is nil.
func (s Services) getTrialBalance(ctx context.Context, _ operator.Operator, at *time.Time) (opsmodel.TrialBalance, error) {
	if at == nil {
		balance, err := s.TrialBalance.Balance(ctx)
		return trialBalanceView(balance), err
	}
	balance, err := s.TrialBalance.BalanceAt(ctx, *at)
	view := trialBalanceView(balance)
	// The holds and the customers' balances can be listed only as they are now.
	for i, c := range balance.Currencies {
		view.Currencies[i].HeldParts = ""
		for j, line := range c.Lines {
			if line.Number == "" || line.LastEntry < 0 {
				view.Currencies[i].Lines[j].Parts = ""
			}
		}
	}
	return view, err
}

func trialBalanceView(balance verification.TrialBalance) opsmodel.TrialBalance {
	currencies := viewsOf(balance.Currencies, func(c verification.CurrencyTotals) opsmodel.TrialBalanceCurrency {
		lines := viewsOf(c.Lines, func(l verification.TrialBalanceLine) opsmodel.TrialBalanceLine {
			code := cmp.Or(ledger.CodeOf(l.Number), CustomersFigure)
			figure := BalanceFigure{Currency: c.Currency, Name: code}
			if code != CustomersFigure {
				figure.Through = strconv.FormatInt(l.LastEntry, 10)
			}
			line := opsmodel.TrialBalanceLine{
				Code: code, Name: cmp.Or(l.Name, code), Type: string(l.Type), Accounts: l.Accounts, Debit: l.Debit, Credit: l.Credit, Held: l.Held, Parts: figure.link(),
			}
			if l.Held != 0 {
				line.HeldParts = BalanceFigure{Currency: c.Currency, Name: HeldFigure, Line: code}.link()
			}
			return line
		})
		return opsmodel.TrialBalanceCurrency{
			Currency: c.Currency, InUse: c.Debit != 0 || c.Credit != 0, Lines: lines, Types: totalsByType(lines), Accounts: c.Accounts, Debit: c.Debit, Credit: c.Credit,
			Held: c.Held, HeldParts: BalanceFigure{Currency: c.Currency, Name: HeldFigure}.link(),
		}
	})
	return opsmodel.TrialBalance{AsOf: balance.AsOf, Balanced: balance.Balanced, Currencies: currencies}
}

func totalsByType(lines []opsmodel.TrialBalanceLine) []opsmodel.TrialBalanceType {
	return viewsOf(ledger.AccountTypes, func(each ledger.AccountType) opsmodel.TrialBalanceType {
		total := opsmodel.TrialBalanceType{Type: string(each)}
		for _, l := range lines {
			if l.Type == total.Type {
				total.Accounts, total.Debit, total.Credit, total.Held = total.Accounts+l.Accounts, total.Debit+l.Debit, total.Credit+l.Credit, total.Held+l.Held
			}
		}
		return total
	})
}
