package statement_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
)

// requireSound holds whatever was read to what PostgreSQL and JSON can take.
func requireSound(t *testing.T, r result) {
	t.Helper()
	messages := slices.Concat(r.Warnings, r.Skipped, []statement.Message{r.refusal.Message})
	texts := slices.Clone(r.Accounts)
	for _, q := range r.refusal.Questions {
		messages, texts = append(messages, q.Message), slices.Concat(texts, q.Samples, q.Choices, []string{q.Subject, q.Heading})
		_, err := statement.Layout{}.With(q.Topic, q.Subject, q.Choices[0])
		require.NoError(t, err, "every question can be answered")
	}
	texts = slices.Concat(texts, statement.Texts(messages, statement.English), statement.Texts(messages, statement.Korean))
	for _, l := range r.all {
		require.True(t, max(l.Amount, -l.Amount).Movable(), "%d", l.Amount)
		_, err := money.ParseCurrency(string(l.Currency))
		require.NoError(t, err)
		require.InDelta(t, 2095, l.Day.Year(), 105)
		texts = append(append(texts, l.EntryID, l.Note), l.References...)
	}
	for _, text := range texts {
		require.True(t, utf8.ValidString(text) && !strings.ContainsRune(text, 0) && len(text) < 1000, "%q", text)
	}
	for _, p := range r.Periods {
		require.True(t, p.From.Before(p.To) && !p.To.After(usual.Now), "%v", p)
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{camt, saved, page, withFees, unknownHeadings, english + "14 Mar 2026 3:04 PM,a,(5)", "거래일시;구분;금액;통화;상태\n2026년 3월 14일 오후 3:04;출금;1.250,00;USD;완료"} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, file string, inCP949 bool) {
		options := usual
		if inCP949 {
			options.Encoding = charset.CP949
		}
		requireSound(t, readWith(t, options, file))
	})
}

// FuzzSheet changes a workbook's XML, since a changed zip file seldom gets past its checksum.
func FuzzSheet(f *testing.F) {
	book := workbook(f, sheet)
	parts := []string{firstSheet, "xl/sharedStrings.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
	for i, part := range parts {
		withPart(f, book, part, func(xml string) string {
			f.Add(uint8(i), xml)
			return xml
		})
	}
	f.Fuzz(func(t *testing.T, part uint8, xml string) {
		requireSound(t, read(t, withPart(t, book, parts[int(part)%len(parts)], func(string) string { return xml })))
	})
}
