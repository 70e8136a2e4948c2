package statement_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

const (
	withFees        = "Date,Ref,Amount,Fee\n2026-03-04,a,-1000,30\n2026-03-04,b,700,0\n"
	unknownHeadings = "Auszug\nTag;Beleg;Betrag\n2026-03-04;a;-5\n"
)

func TestWhatMightChangeARowsMeaningIsAskedAbout(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, asked, layout, lines string }{
		{"Date,Ref,Amount,Stage,Unused\n2026-03-04,a,-5,Completed,\n2026-03-04,b,-6,Pending,\n", "column Stage", `{"columns": {"stage": "state"}}`, "a -5 03-04"},
		{"Date,Ref,Amount,\n2026-03-04,a,-5,x\n", "column #4", `{"columns": {"#4": "other_reference"}}`, "a|x -5 03-04"},
		{workbook(t, [][]any{{"Date", "Ref", "Amount"}, {"2026-03-04", "a", -5, "failed"}}), "column #4", `{"columns": {"#4": "state"}}`, ""},
		{"Date,Ref,Amount (cents)\n2026-03-04,a,-5\n", "column Amount (cents)", `{"columns": {"Amount (cents)": "amount"}}`, "a -5 03-04"},
		{"Date,일자,Ref,Amount\n2026-03-04,2026-03-05,a,-5\n", "column Date; column 일자", `{"columns": {"Date": "ignore"}}`, "a -5 03-05"},
		{unknownHeadings, "column Tag; column Beleg; column Betrag", `{"columns": {"Tag": "date", "Beleg": "reference", "Betrag": "amount"}}`, "a -5 03-04"},
		{workbook(t, [][]any{{"Tag", "Betrag"}, {46085, -5}}), "column Tag; column Betrag", `{"columns": {"Tag": "date", "Betrag": "amount"}}`, "-5 03-04"},
		{"Date,Ref,Amount,State\n2026-03-04,a,-5,✓\n2026-03-04,b,-6,✗\n", "state ✓; state ✗", `{"states": {"✓": "booked", "✗": "not_booked"}}`, "a -5 03-04"},
		{"Date,Ref,Amount,State\n2026-03-04,a,-5,\n2026-03-04,b,-6,Settled\n", "state", `{"states": {"": "not_booked"}}`, "b -6 03-04"},
		{"Date,Ref,Amount,Type\n2026-03-04,a,-5,Hold\n", "kind Hold", `{"kinds": {"HOLD": "not_booked"}}`, ""},
		{"Date,Ref,Amount,구분\n2026-03-04,a,5,이체\n2026-03-04,b,6,입금\n", "kind 이체", `{"kinds": {"이체": "out"}}`, "a -5 03-04; b 6 03-04"},
		{"Date,Ref,출금,입금,구분\n2026-03-04,a,,5,이자지급\n", "kind 이자지급", `{"kinds": {"이자지급": "ordinary"}}`, "a 5 03-04"},
		{"Date,Memo,Amount\n2026-03-04,x,-5\n2026-03-04,y,-6\n2026-03-04,소계,-11\n", "kind 소계", `{"kinds": {"소계": "total"}}`, "-5 03-04; -6 03-04"},
		{"Date,Memo,Amount\n2026-03-04,Opening balance,90\n2026-03-04,y,-6\n", "kind Opening balance", `{"kinds": {"Opening balance": "total"}}`, "-6 03-04"},
		{withFees, "fee", `{"fee": "on_top"}`, "a -1000 03-04; a -30 03-04; b 700 03-04"},
		{withFees, "fee", `{"fee": "inside"}`, "a -970 03-04; a -30 03-04; b 700 03-04"},
		{"Date (ET),Ref,Amount\n2026-03-04 20:00,a,-5\n", "zone", `{"zone": "America/New_York"}`, "a -5 03-05 10:00:00"},
		{"Date,Ref,Amount,TimeZone\n2026-03-04 20:00,a,-5,CST\n", "zone", `{"zone": "+08:00"}`, "a -5 03-04 21:00:00"},
		{english + "2026-03-04 20:00,a,-5\nAll times are UTC\n", "zone", `{"zone": "UTC"}`, "a -5 03-05 05:00:00"},
		{english + "03/02/2026,a,-5\n", "date_order", `{"date_order": "day_first"}`, "a -5 02-03"},
		{english + "03/02/2026,a,-5\n", "date_order", `{"date_order": "month_first"}`, "a -5 03-02"},
		{english + "26.03.04,a,-5\n", "date_order", `{"date_order": "year_first"}`, "a -5 03-04"},
		{twoSided + "2026-03-04,a,-5,\n", "debits", `{"debits": "negative"}`, "a -5 03-04"},
		{twoSided + "2026-03-04,a,-5,\n", "debits", `{"debits": "positive"}`, "a 5 03-04"},
	} {
		assert.Equal(t, c.asked, read(t, c.file).asked(), c.layout)
		assert.Equal(t, c.lines, readAs(t, c.layout, c.file).lines(), c.layout)
	}
}

func TestAllTheQuestionsComeAtOnce(t *testing.T) {
	t.Parallel()
	r := read(t, "Date,Amount,Fee,State,Plan\n03/02/2026,-5,1,Sent,Gold\n2026-03-04,oops,0,Sent,Tin\n2026-03-04,-5,0,Held,Tin\n")
	require.Equal(t, "date_order; column Plan; state Sent; fee; state Held", r.asked())
	assert.Empty(t, r.all)
	plan := r.refusal.Questions[1]
	assert.Equal(t, []string{"Gold", "Tin"}, plan.Samples)
	assert.Contains(t, plan.Choices, plan.Suggestion)
	assert.Equal(t, `"Plan" 열에는 무엇이 들어 있습니까?`, plan.Message.In(statement.Korean))

	many := "Date,Amount,Type\n"
	for i := range 80 {
		many += fmt.Sprintf("2026-03-04,-5,k%d\n", i)
	}
	assert.Len(t, read(t, many).refusal.Questions, 50)
}

func TestAWrongLayoutIsRefusedByName(t *testing.T) {
	t.Parallel()
	for layout, want := range map[string]string{
		`{"colums": {}}`:                   `"/colums"`,
		`{"fee": 5}`:                       `"/fee"`,
		`{`:                                "not a layout's JSON",
		`{"fee": "above"}`:                 `fee is "above", and must be one of: on_top, inside`,
		`{"columns": {"Plan": "price"}}`:   `column "Plan" is "price"`,
		`{"columns": {"a\u0000": "note"}}`: "not a layout's JSON",
		`{"zone": "CST"}`:                  `the zone "CST"`,
		`{"accounts": ["-"]}`:              `the account "-"`,
		`{"kinds": {"Hold": "in", "HOLD": "out"}}`:     "two meanings",
		`{"zone": "` + strings.Repeat("a", 201) + `"}`: "200 characters",
	} {
		_, err := statement.ParseLayout([]byte(layout))
		var p *problem.Error
		require.ErrorAs(t, err, &p, layout)
		assert.Equal(t, "layout", p.Field)
		assert.Contains(t, p.Detail, want)
	}
	for want, c := range map[string][2]string{
		`layout is wrong: row 1: the meanings of the columns "Amount" and "Fee"`: {`{"columns": {"Amount": "amount", "Fee": "amount"}}`, withFees},
		"row 2: the layout says that debits are written as negative":             {`{"debits": "negative"}`, twoSided + "2026-03-04,a,5,\n"},
		"not a date in the order that the layout gives":                          {`{"date_order": "month_first"}`, english + "14/03/2026,a,5\n"},
		"row 4: its fee is more than its amount":                                 {`{"fee": "inside"}`, withFees + "2026-03-04,c,-5,6\n"},
		"row 4: its fee may have been charged or given back":                     {`{"fee": "on_top"}`, withFees + "2026-03-04,c,1000,-30\n"},
		`row 2: neither the amount nor "Undo"`:                                   {`{"kinds": {"Undo": "reversal"}}`, "Date,Type,Amount\n2026-03-04,Undo,5\n"},
	} {
		assert.Contains(t, readAs(t, c[0], c[1]).fault, want)
	}
}

func TestAnAnswerChangesACopy(t *testing.T) {
	t.Parallel()
	saved := statement.Layout{Kinds: map[string]string{"Hold": "out"}}
	changed, err := saved.With(statement.TopicKind, "HOLD", "not_booked")
	require.NoError(t, err)
	assert.Equal(t, []statement.Answer{{Topic: statement.TopicKind, Subject: "HOLD", Choice: "not_booked"}}, changed.Answers())
	assert.Equal(t, map[string]string{"Hold": "out"}, saved.Kinds)
	_, err = saved.With("colour", "", "red")
	assert.ErrorContains(t, err, `"colour"`)
}

// The samples come with a table of their right results. Where a person has to answer, the test takes each suggestion.
func TestSampleStatements(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("STATEMENTS_DIR")
	if dir == "" {
		t.Skip("STATEMENTS_DIR is not set")
	}
	expected, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	require.NoError(t, err)
	table := csv.NewReader(strings.NewReader(string(expected)))
	table.Comma = '\t'
	rows, err := table.ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(rows), 1)

	for _, row := range rows[1:] {
		name, figures, mayRefuse := row[0], strings.Join(row[1:4], " "), row[4] == "yes"
		file, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		options, r := usual, read(t, string(file))
		assert.True(t, mayRefuse || r.fault == "", "%s: %s", name, r.fault)
		for _, q := range r.refusal.Questions {
			choice := q.Suggestion
			if choice == "" {
				choice = q.Choices[0]
			}
			options.Layout, err = options.Layout.With(q.Topic, q.Subject, choice)
			require.NoError(t, err)
		}
		got := "- - -"
		if r = readWith(t, options, string(file)); r.fault == "" {
			got = fmt.Sprintf("%d %d %d", r.Entries, r.MoneyIn, r.MoneyOut)
		}
		assert.Equal(t, figures, got, "%s: %s", name, r.fault)
		assert.Empty(t, r.asked(), name)
	}
}
