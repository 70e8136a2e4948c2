package statement_test

import (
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
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

var usual = statement.Options{Currency: money.KRW, Now: time.Date(2026, 3, 20, 12, 0, 0, 0, calendar.Seoul)}

type result struct {
	statement.Summary
	all   []statement.Line
	fault string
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
		require.Equal(t, "invalid_request", problem.CodeOf(err), "%v", err)
		r.fault = err.Error()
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

func (r result) warnings() string { return strings.Join(r.Warnings, "\n") }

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
