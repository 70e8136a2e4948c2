package statement_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

const firstSheet = "xl/worksheets/sheet1.xml"

var sheet = [][]any{
	{"거래내역"},
	{},
	{"거래일자", "거래시간", "거래번호", "출금", "입금"},
	{time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC), 0.39583333333333331, 20260304000001, 1250000.0000000002},
	{"2026.03.05", "", "b", nil, "700원"},
	{20260306, 93000, "c", nil, 1},
	{"합계", nil, nil, 1250000, 701},
}

const sheetLines = "20260304000001 -1250000 03-04 09:30:00; b 700 03-05; c 1 03-06 09:30:00"

// withPart returns a workbook with one part rewritten, or added.
func withPart(t testing.TB, book, name string, rewrite func(string) string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	require.NoError(t, err)
	var out bytes.Buffer
	var old []byte
	writer := zip.NewWriter(&out)
	for _, part := range archive.File {
		if part.Name != name {
			require.NoError(t, writer.Copy(part))
			continue
		}
		content, err := part.Open()
		require.NoError(t, err)
		old, err = io.ReadAll(content)
		require.NoError(t, err)
	}
	part, err := writer.CreateHeader(&zip.FileHeader{Name: name})
	require.NoError(t, err)
	_, err = io.WriteString(part, rewrite(string(old)))
	require.NoError(t, cmp.Or(err, writer.Close()))
	return out.String()
}

func TestASheetIsReadByWhatItStoresAndNotWhatItShows(t *testing.T) {
	t.Parallel()
	r := read(t, workbook(t, sheet, func(book *excelize.File) error {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("mm/dd/yy")})
		return cmp.Or(err, book.SetCellStyle("Sheet1", "A4", "A4", style))
	}))
	assert.Equal(t, sheetLines, r.lines())
	assert.Empty(t, r.Warnings)

	assert.Equal(t, "a -5 03-04", read(t, workbook(t, [][]any{{"Date", "Ref", "Amount"}, {44623, "a", -5}}, func(book *excelize.File) error {
		return book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	})).lines())
}

func TestOtherSheetsAreNeverPassedOverInSilence(t *testing.T) {
	t.Parallel()
	r := read(t, workbook(t, sheet, func(book *excelize.File) error {
		_, notes := book.NewSheet("Notes")
		copied, old := book.NewSheet("Old")
		return cmp.Or(notes, old, book.SetCellValue("Notes", "A1", "Checked"), book.CopySheet(0, copied), book.SetSheetVisible("Old", false))
	}))
	assert.Equal(t, sheetLines, r.lines())
	assert.Equal(t, `sheet "Notes": it is hidden or has no header, so it is left out (and 1 more like it)`, r.warnings())
}

func TestABrokenWorkbookIsRefused(t *testing.T) {
	t.Parallel()
	book := workbook(t, sheet)
	replacing := func(old, with string) string {
		return withPart(t, book, firstSheet, func(xml string) string { return strings.Replace(xml, old, with, 1) })
	}
	for want, file := range map[string]string{
		`Sheet "Sheet1", row 8: the date "03/04/2026" is ambiguous`: workbook(t, append(sheet[:7:7], []any{"03/04/2026", nil, "d", 1})),
		`sheet "Sheet1", row 8: the amount "#REF!"`:                 workbook(t, append(sheet[:7:7], []any{"2026-03-04", nil, "d", "#REF!"})),

		"damaged":        book[:len(book)-100],
		"is broken":      replacing(`<row r="5"`, `& <row r="5"`),
		"over 1 MiB":     replacing(`</row>`, strings.Repeat("<c/>", 400_000)+"</row>"),
		"may have 1,000": withPart(t, book, "xl/media/image1.png", func(string) string { return strings.Repeat("0", 17<<20) }),
	} {
		assert.Contains(t, read(t, file).fault, want)
	}
}
