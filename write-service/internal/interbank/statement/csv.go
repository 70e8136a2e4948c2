package statement

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

func (r *fileReader) readCSV(text io.Reader) error {
	t := &table{fileReader: r, isCSV: true}
	rows := tablefile.NewCSVReader(text)
	rows.SetDelimiter(t.delimiterOf(rows))
	for !t.lacksHeader() {
		next := rows.NextLine()
		row, err := rows.Read(t.hasHeader)
		if errors.Is(err, io.EOF) {
			t.skipBlankLines(next, rows.LineBreaks()+1)
			break
		}
		if err != nil {
			return worded(err)
		}
		t.skipBlankLines(next, row.Number)
		t.unterminated = rows.NextLine() > rows.LineBreaks()+1
		if err := t.checkEncoding(row.Number, row.Cells); err != nil {
			return err
		}
		if err := t.readRow(row.Number, row.Cells); err != nil {
			return err
		}
	}
	return t.finish()
}

func (t *table) skipBlankLines(from, to int) {
	for row := from; row < to; row++ {
		if t.skippedFor[blankRow] > maxSkipped {
			t.SkippedCount += to - row
			return
		}
		t.skip(Place{Row: row}, blankRow)
	}
}

// delimiterOf returns the delimiter with which the file has a header, or else seems to have one.
func (t *table) delimiterOf(rows *tablefile.CSVReader) rune {
	likely := ','
	for _, delimiter := range tablefile.Delimiters {
		var titles []title
		for _, cells := range rows.Sample(delimiter, maxTitleRows) {
			if t.isHeader(cells) {
				return delimiter
			}
			titles = append(titles, title{cells: cells})
		}
		if t.likelyHeader(titles) >= 0 {
			likely = delimiter
		}
	}
	return likely
}

func (t *table) checkEncoding(row int, cells []string) error {
	switch {
	case slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }):
		return notUTF8.with().at(Place{Row: row})
	case t.Encoding == charset.CP949 && !t.hasHeader && strings.ContainsRune(strings.Join(cells, ""), utf8.RuneError):
		return notCP949.with().at(Place{Row: row})
	}
	return nil
}
