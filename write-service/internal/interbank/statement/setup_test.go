package statement_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

var usual = statement.Options{Currency: money.KRW, Now: time.Date(2026, 3, 20, 12, 0, 0, 0, calendar.Seoul)}

type result struct {
	statement.Summary
	all     []statement.Line
	fault   string
	refusal statement.Refusal
}

func readWith(t testing.TB, options statement.Options, content string) (r result) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	summary, err := statement.Read(path, options, func(line statement.Line) error {
		r.all = append(r.all, line)
		return nil
	})
	if r.Summary = summary; err != nil {
		refusal, refused := errors.AsType[*statement.Refusal](err)
		require.True(t, refused, "%v", err)
		require.Equal(t, len(refusal.Questions) > 0, problem.CodeOf(err) == statement.LayoutNeeded, "%v", err)
		r.fault, r.refusal = err.Error(), *refusal
	}
	return r
}

func read(t testing.TB, content string) result {
	t.Helper()
	return readWith(t, usual, content)
}

// lines writes each as "reference amount month-day time", or else gives the fault.
func (r result) lines() string {
	if r.fault != "" {
		return r.fault
	}
	texts := make([]string, len(r.all))
	for i, l := range r.all {
		texts[i] = strings.TrimSpace(fmt.Sprintf("%s %d %s", strings.Join(l.References, "|"), l.Amount, l.Day.Format("01-02")))
		if !l.At.IsZero() {
			texts[i] += l.At.In(calendar.Seoul).Format(" 15:04:05")
		}
	}
	return strings.Join(texts, "; ")
}

func (r result) warnings() string {
	return strings.Join(statement.Texts(r.Warnings, statement.English), "\n")
}

// skipped writes each as "row code".
func (r result) skipped() string {
	texts := make([]string, len(r.Skipped))
	for i, m := range r.Skipped {
		texts[i] = fmt.Sprint(m.Where.Number(), " ", m.Code)
	}
	return strings.Join(texts, "; ")
}

// asked writes each question as "topic subject".
func (r result) asked() string {
	texts := make([]string, len(r.refusal.Questions))
	for i, q := range r.refusal.Questions {
		texts[i] = strings.TrimSpace(string(q.Topic) + " " + q.Subject)
	}
	return strings.Join(texts, "; ")
}

func readAs(t testing.TB, layout, content string) result {
	t.Helper()
	options := usual
	var err error
	options.Layout, err = statement.ParseLayout([]byte(layout))
	require.NoError(t, err)
	return readWith(t, options, content)
}

func (r result) periods() string {
	texts := make([]string, len(r.Periods))
	for i, p := range r.Periods {
		texts[i] = p.From.In(calendar.Seoul).Format("01-02 15:04") + p.To.In(calendar.Seoul).Format(" to 01-02 15:04")
	}
	return strings.Join(texts, "; ")
}

// workbook has the rows on its first sheet, and is then edited.
func workbook(t testing.TB, rows [][]any, edits ...func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	for _, edit := range edits {
		require.NoError(t, edit(book))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}
