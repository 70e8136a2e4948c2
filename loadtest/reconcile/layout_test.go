package reconcile_test

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) setLayout(layout opsclient.Layout) string {
	return drive.Result(s.Ops(drive.Maker).SetLayoutWithResponse(s.t.Context(), s.route, layout))
}

func (s scene) readStatement(operator int, id string) opsclient.Statement {
	s.t.Helper()
	read := drive.Must(s.Ops(operator).GetStatementWithResponse(s.t.Context(), id))(s.t)
	require.NotNil(s.t, read.JSON200, "%s", read.Body)
	return *read.JSON200
}

func aQuestionIsAnsweredOnce(s scene) {
	t, paid := s.t, s.pay(4000)
	withState := func(row, state string) string { return strings.Replace(row, "\n", ","+state+"\n", 1) }
	file := "Date,Reference,Amount,State\n" + withState(paid.line(), "COMPLETED") + withState(line("rent", 300), "Kim Minji")
	named := opsclient.UploadStatementParams{FileName: new("for Kim.csv")}

	asked := drive.Must(s.tryUpload(file, named))(t)
	require.Regexp(t, `^400 layout_needed .*Kim Minji`, resultOf(asked))
	question := asked.ApplicationProblemJSONDefault.Questions[0]
	assert.Equal(t, "state Kim Minji", question.Topic+" "+question.Subject)
	assert.Contains(t, question.Choices, "not_booked")
	assert.Equal(t, "400 invalid_request layout", s.setLayout(opsclient.Layout{States: map[string]string{question.Subject: "perhaps"}}))
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).SetLayoutWithResponse(t.Context(), s.route, opsclient.Layout{})))
	assert.Equal(t, "404 not_found", drive.Result(s.Ops(drive.Maker).SetLayoutWithResponse(t.Context(), "nowhere", opsclient.Layout{})))
	answered := opsclient.Layout{States: map[string]string{question.Subject: "not_booked"}}
	require.Equal(t, "200", s.setLayout(answered))
	assert.Equal(t, answered, drive.Must(s.Ops(drive.Support).GetLayoutWithResponse(t.Context(), s.route))(t).JSON200.Layout)

	first := drive.Must(s.tryUpload(file, named))(t)
	require.Equal(t, "201 1/1/0", resultOf(first))
	stored := s.readStatement(drive.Checker, first.JSON201.StatementID)
	assert.Equal(t, "for Kim.csv 0 4000 1 3", fmt.Sprint(stored.FileName, " ", *stored.MoneyIn, *stored.MoneyOut, *stored.SkippedCount, stored.Skipped[0].Row))
	assert.Contains(t, stored.Skipped[0].Why, "Kim Minji")
	masked := s.readStatement(drive.Support, stored.StatementID)
	assert.NotContains(t, fmt.Sprint(masked.FileName, masked.Skipped, masked.Warnings), "Kim")
	assert.Len(t, masked.Skipped, 1)

	require.Equal(t, "200", s.setLayout(opsclient.Layout{States: answered.States, Fee: "on_top"}))
	assert.Equal(t, "200 1/1/0", s.upload(file), "that change gives the file the same lines")
	require.Equal(t, "200", s.setLayout(opsclient.Layout{States: map[string]string{question.Subject: "booked"}}))
	assert.Equal(t, 1, s.count(`
		SELECT count(*) FROM audit_events WHERE action = 'layout.set' AND details ->> 'route' = $1
		AND details::jsonb @> '{"added": [{"choice": "booked"}], "removed": [{"choice": "not_booked"}, {"topic": "fee"}]}'`, s.route))
	for _, dryRun := range []bool{true, false} {
		assert.Regexp(t, "^409 read_differently .*"+stored.StatementID, resultOf(drive.Must(s.tryUpload(file, opsclient.UploadStatementParams{DryRun: &dryRun}))(t)))
	}
	assert.Equal(t, &answered, s.readStatement(drive.Checker, stored.StatementID).Layout)
	s.withdraw(stored.StatementID)
	assert.Equal(t, "201 2/1/1", s.upload(file))
}

func anOlderStatementHasNoMadeUpTotals(s scene) {
	t, file := s.t, csvOf(s.pay(100).line())
	stored := drive.Must(s.tryUpload(file, opsclient.UploadStatementParams{}))(t).JSON201.StatementID
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE statements SET reading = NULL, warnings = '["row 2: it is untidy"]' WHERE route = $1`, s.route))(t)

	read := drive.Must(s.Ops(drive.Maker).GetStatementWithResponse(t.Context(), stored))(t)
	assert.Equal(t, []string{"row 2: it is untidy"}, read.JSON200.Warnings)
	assert.NotRegexp(t, "money_|skipped|layout", string(read.Body))
	assert.Equal(t, "200 1/1/0", s.upload(file))
}

func anotherRoutesAccountIsWarnedOf(s scene) {
	t := s.t
	warningsFor := func(account string) []string {
		file := strings.Replace(camtOf("2026-01-05", sent{reference: "x", amount: 1}, "1"), "<Stmt>", "<Stmt><Acct><Id><Othr><Id>"+account+"</Id></Othr></Id></Acct>", 1)
		tried := drive.Must(s.tryUpload(file, opsclient.UploadStatementParams{DryRun: new(true)}))(t)
		require.NotNil(t, tried.JSON200, "%s", tried.Body)
		assert.Equal(t, []string{account}, tried.JSON200.Accounts)
		return tried.JSON200.Warnings
	}
	var fetched string
	require.NoError(t, s.Ledger().QueryRow(t.Context(), `SELECT accounts[1] FROM statement_routes WHERE route = 'primary'`).Scan(&fetched))
	assert.Regexp(t, fetched+".* route primary", warningsFor(fetched))

	other := s
	other.route = "alternate"
	assert.NotRegexp(t, "route", warningsFor("1102223333"))
	require.Equal(t, "200", other.setLayout(opsclient.Layout{Accounts: []string{"110-222-3333"}}))
	assert.Regexp(t, "route alternate", warningsFor("1102223333"))
	assert.Equal(t, []string{"********3333"}, drive.Must(s.Ops(drive.Support).GetLayoutWithResponse(t.Context(), other.route))(t).JSON200.Layout.Accounts)
}
