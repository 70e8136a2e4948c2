package staff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	// The trial balance has a line for each account, in one reply.
	maxChartAccounts   = 10_000
	longestAccountName = 100
)

var (
	// A code goes into the path of its line's parts as it is.
	validCode = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:-]{0,63}$`)

	errCodeForm     = errors.New("must be 1 to 64 letters, digits or any of . _ : - and start with a letter or a digit")
	errCodeTaken    = problem.New(problem.Conflict, "code_taken", "An account in that currency has that code.")
	errCodeReserved = problem.New(problem.Conflict, "code_taken", "That code names a built-in account, or a figure of the trial balance.")
	errChartFull    = problem.New(problem.Conflict, "chart_full", fmt.Sprintf("The bank can define at most %d accounts.", maxChartAccounts))
)

// ChartFilter narrows the chart of accounts. An empty member stands for any.
type ChartFilter struct{ Code, Type, Currency string }

func (s Services) defineAccount(ctx context.Context, act audit.Act, r Request[ledgermodel.NewChartAccount]) (view ledgermodel.ChartAccount, err error) {
	if err := s.checkDefinition(ctx, r.Body); err != nil {
		return view, err
	}
	account, err := idToCreate(ctx, s.Pool, act, r.Key, id.Account(act.Object.ID))
	if err != nil {
		return view, err
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		now, currency := clock.Now(), money.Currency(r.Body.Currency)
		added, err := queries.On(tx).AddChartAccount(ctx, queries.AddChartAccountParams{
			AccountID: account, Number: ledger.NumberOf(r.Body.Code, currency), Type: string(r.Body.Type), Currency: currency, Name: r.Body.Name, Now: now,
		})
		if err != nil || added == 0 {
			return err
		}
		defined, err := queries.On(tx).CountChartAccounts(ctx)
		if err != nil || defined > maxChartAccounts {
			return cmp.Or(err, error(errChartFull))
		}
		act.Object = audit.On(account)
		return s.Trail.Write(ctx, tx, now, act.Allowed(map[string]any{"code": r.Body.Code, "type": r.Body.Type, "currency": currency}))
	})
	if err != nil {
		return view, postgres.Explain(err)
	}
	// It is there if this request or an earlier one with its key has added it.
	row, err := queries.On(s.Pool).GetChartAccount(ctx, account)
	if errors.Is(err, pgx.ErrNoRows) {
		return view, errCodeTaken
	}
	return chartAccountView(queries.ListChartAccountsRow(row)), err
}

func (s Services) checkDefinition(ctx context.Context, wanted ledgermodel.NewChartAccount) error {
	var checks problem.Checks
	if !validCode.MatchString(wanted.Code) {
		checks.Field("code", errCodeForm)
	}
	checks.Field("name", typed.CheckLine(wanted.Name, longestAccountName))
	checks.Field("type", problem.OneOf(ledger.AccountType(wanted.Type), ledger.AccountTypes))
	currency, err := money.ParseCurrency(wanted.Currency)
	checks.Field("currency", err)
	if err := checks.Err(); err != nil {
		return err
	}
	if code := strings.ToLower(wanted.Code); ledger.IsBuiltIn(code) || code == CustomersFigure || code == HeldFigure {
		return errCodeReserved
	}
	if _, err = queries.On(s.Pool).GetOwnAccount(ctx, ledger.FundingAccount.Number(currency)); errors.Is(err, pgx.ErrNoRows) {
		return problem.Field("currency", "is not one that this bank keeps")
	}
	return err
}

func (s Services) getChartAccount(ctx context.Context, _ bool, wanted id.Account) (ledgermodel.ChartAccount, error) {
	row, err := queries.Expecting("account", s.Pool).GetChartAccount(ctx, wanted)
	return chartAccountView(queries.ListChartAccountsRow(row)), err
}

func (s Services) listChartAccounts(ctx context.Context, _ bool, wanted Selection[ChartFilter, string]) (page Page[ledgermodel.ChartAccount, string], err error) {
	f, after := wanted.Filter, *cmp.Or(wanted.After, new(""))
	var checks problem.Checks
	if f.Type != "" {
		checks.Field("type", problem.OneOf(ledger.AccountType(f.Type), ledger.AccountTypes))
	}
	if _, err := money.ParseCurrency(f.Currency); f.Currency != "" {
		checks.Field("currency", err)
	}
	if strings.ContainsRune(after, 0) {
		checks.Field("cursor", errors.New("must be a next_cursor from this list"))
	}
	if err := checks.Err(); err != nil {
		return page, err
	}
	var numberStart string
	if f.Code != "" {
		numberStart = ledger.NumberOf(f.Code, "")
	}
	rows, err := queries.On(s.Pool).ListChartAccounts(ctx, queries.ListChartAccountsParams{
		After: after, NumberStart: numberStart, Type: f.Type, Currency: f.Currency, MaxRows: wanted.Limit + 1,
	})
	if len(rows) > wanted.Limit {
		rows, page.Next = rows[:wanted.Limit], &rows[wanted.Limit-1].Number
	}
	page.Items = viewsOf(rows, chartAccountView)
	return page, err
}

func chartAccountView(a queries.ListChartAccountsRow) ledgermodel.ChartAccount {
	code := ledger.CodeOf(a.Number)
	return ledgermodel.ChartAccount{
		AccountID: a.ID, Code: code, Name: cmp.Or(a.Name, code), Type: ledgermodel.AccountType(a.Type), Currency: a.Currency,
		BuiltIn: ledger.IsBuiltIn(code), Controlled: ledger.Account{Number: a.Number, Currency: a.Currency}.Controlled(), LedgerBalance: a.LedgerBalance,
	}
}
