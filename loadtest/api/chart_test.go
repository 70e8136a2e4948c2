package api_test

import (
	"crypto/rand"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestTheBankDefinesItsOwnAccounts(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	books, staff := bank.Bookkeeper(), bank.LedgerWith(bank.Operators[drive.Support].Token)
	wanted := ledgerclient.NewChartAccount{Code: "4100-" + rand.Text(), Name: "수수료 수익", Type: "income", Currency: "CNY"}

	// Of many who want one code, one gets it. Repeats under a key all get the same account.
	assert.Equal(t, map[string]int{"201": 1, "409 code_taken": 7}, drive.Tally(drive.Race(t, 8, func(int) (*ledgerclient.DefineAccountReply, error) {
		return books.DefineAccountWithResponse(ctx, wanted)
	})))
	cash, once := ledgerclient.NewChartAccount{Code: "Assets:" + rand.Text(), Name: "Cash", Type: "asset", Currency: "CNY"}, client.IdempotencyKey(rand.Text())
	repeats := drive.Race(t, 8, func(int) (*ledgerclient.DefineAccountReply, error) {
		return books.DefineAccountWithResponse(ctx, cash, once)
	})
	require.Equal(t, map[string]int{"201": 8}, drive.Tally(repeats))
	asset := *repeats[0].JSON201
	assert.Equal(t, ledgerclient.ChartAccount{AccountID: repeats[7].JSON201.AccountID, Code: cash.Code, Name: "Cash", Type: "asset", Currency: "CNY"}, asset)
	assert.Equal(t, asset, *drive.Must(staff.GetChartAccountWithResponse(ctx, asset.AccountID))(t).JSON200)
	assert.Equal(t, "409 idempotency_key_reused", drive.Result(books.DefineAccountWithResponse(ctx, wanted, once)))
	assert.Len(t, drive.Column[string](bank, `SELECT action FROM audit_events WHERE action = 'account.define' AND details ->> 'code' = $1`, cash.Code), 1)

	for outcome, changes := range map[string][]func(*ledgerclient.NewChartAccount){
		"201":                          {func(a *ledgerclient.NewChartAccount) { a.Currency = "JPY" }},
		"400 invalid_request name":     {func(a *ledgerclient.NewChartAccount) { a.Name = " " }},
		"400 invalid_request type":     {func(a *ledgerclient.NewChartAccount) { a.Type = "revenue" }},
		"400 invalid_request currency": {func(a *ledgerclient.NewChartAccount) { a.Currency = "CHF" }},
		"400 invalid_request code": {
			func(a *ledgerclient.NewChartAccount) { a.Code = "a/b" }, func(a *ledgerclient.NewChartAccount) { a.Code = strings.Repeat("9", 65) },
		},
		"409 code_taken": {func(a *ledgerclient.NewChartAccount) { a.Code = "Clearing" }, func(a *ledgerclient.NewChartAccount) { a.Code = "customers" }},
	} {
		for _, change := range changes {
			changed := wanted
			change(&changed)
			assert.Equal(t, outcome, drive.Result(books.DefineAccountWithResponse(ctx, changed)), "%+v", changed)
		}
	}
	assert.Equal(t, "404 not_found", drive.Result(staff.GetChartAccountWithResponse(ctx, bank.NewCustomer(0).AccountID)))

	var listed []ledgerclient.ChartAccount
	for params := (&ledgerclient.ListChartAccountsParams{Currency: new("CNY"), Limit: new(3)}); params != nil; {
		page := drive.Must(staff.ListChartAccountsWithResponse(ctx, params))(t).JSON200
		if listed, params = append(listed, page.Items...), nil; page.NextCursor != nil {
			params = &ledgerclient.ListChartAccountsParams{Cursor: page.NextCursor, Limit: new(3)}
		}
	}
	assert.Contains(t, listed, asset)
	var builtIn, controlled []string
	for _, a := range listed {
		if a.BuiltIn {
			builtIn = append(builtIn, a.Code)
		}
		if a.Controlled {
			controlled = append(controlled, a.Code)
		}
	}
	assert.Equal(t, []string{"clearing", "fee_income_1", "fee_income_2", "fee_income_3", "fee_income_4", "fees", "funding", "interest", "losses", "migration", "receivable", "settlement", "suspense"}, builtIn)
	assert.Equal(t, []string{"clearing", "receivable", "settlement", "suspense"}, controlled)
	assert.Empty(t, drive.Must(staff.ListChartAccountsWithResponse(ctx, &ledgerclient.ListChartAccountsParams{Code: new("chart-" + wanted.Code)}))(t).JSON200.Items)
	found := drive.Must(staff.ListChartAccountsWithResponse(ctx, &ledgerclient.ListChartAccountsParams{Code: &wanted.Code, Type: &wanted.Type}))(t).JSON200.Items
	require.Len(t, found, 2, "one in each currency")

	require.Equal(t, "201", drive.Result(books.PostTransactionWithResponse(ctx, &ledgerclient.PostTransactionParams{IdempotencyKey: rand.Text()}, ledgerclient.NewTransaction{
		Currency: "CNY", Description: "A fee",
		Legs: []ledgerclient.NewLeg{{AccountID: asset.AccountID, Direction: "debit", Amount: 70}, {AccountID: found[0].AccountID, Direction: "credit", Amount: 70}},
	})))
	parts := "/ops/v1/trial-balance/CNY/" + wanted.Code + "/parts?through=1"
	drive.Eventually(t, func(c *assert.CollectT) { // one that was being added up may be from before
		trial := drive.Must(bank.Ops(drive.Support).GetTrialBalanceWithResponse(ctx))(t).JSON200
		yuan := trial.Currencies[slices.IndexFunc(trial.Currencies, func(c opsclient.TrialBalanceCurrency) bool { return c.Currency == "CNY" })]
		assert.Contains(c, yuan.Lines, opsclient.TrialBalanceLine{Code: wanted.Code, Name: wanted.Name, Type: "income", Accounts: 1, Credit: 70, Parts: parts})
		assert.Contains(c, yuan.Types, opsclient.TrialBalanceType{Type: "income", Accounts: 6, Credit: 70})
	})
	assert.Contains(t, string(call(t, "GET", bank.Addresses.Ops+parts, bank.Operators[drive.Support].Token, "").body), `"amount":70`)
}

func TestNoMemberOfStaffCanChangeTheGeneralLedger(t *testing.T) {
	bank := setup(t)
	everyRole := bank.NewOperator("support", "operator", "approver", "admin").Token
	for template, path := range pathsOf(t, openapi.Ledger) {
		for method := range path.Operations() {
			outcome := drive.Outcome(call(t, method, bank.Addresses.Ops+strings.ReplaceAll(template, "{id}", "none"), everyRole, ""))
			assert.Equal(t, method != "GET", outcome == "403 forbidden", "%s %s is %s", method, template, outcome)
		}
	}
}
