package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/spreadsheet"
)

func (l listing) export(v *visit) error {
	rows, next, err := l.collect(v, pagesExported*longestPage, pagesExported)
	partial := next != ""
	if problem.IsArchived(err) && len(rows) > 0 {
		partial, err = true, nil
	}
	if err := cmp.Or(err, v.unnamed); err != nil {
		return err
	}
	return v.download(l.name, table{Headings: l.headings, Rows: rows}.sheet(v.locale), partial)
}

// sheetColumn is a column of a CSV file, which takes its value from one of a row's cells.
type sheetColumn struct {
	heading string
	cell    int
	value   func(cell) any
}

// sheetColumns gives each kind of value its own column, where a page has two in a cell: a currency, a time beside an age.
func (t table) sheetColumns() (columns []sheetColumn) {
	for i, heading := range t.Headings {
		switch heading {
		case "actions":
			continue
		case "parties":
			heading = "source"
		}
		columns = append(columns, sheetColumn{heading, i, func(c cell) any { return cmp.Or(c.value, any(joinNonEmpty(" · ", c.Text, c.Note))) }})
		if heading == "amount" {
			columns = append(columns, sheetColumn{"currency", i, func(c cell) any { return c.currency }})
		}
		if at := slices.IndexFunc(t.Rows, func(r row) bool { return r.Cells[i].extra.heading != "" }); at >= 0 {
			columns = append(columns, sheetColumn{t.Rows[at].Cells[i].extra.heading, i, func(c cell) any { return cmp.Or(c.extra.value, "") }})
		}
	}
	return columns
}

// sheet returns the table as a CSV file.
func (t table) sheet(in locale) []byte {
	columns := t.sheetColumns()
	line := func(valueOf func(sheetColumn) any) (values []any) {
		for _, column := range columns {
			values = append(values, valueOf(column))
		}
		return values
	}
	sheet := spreadsheet.New(line(func(column sheetColumn) any { return in.say("column." + column.heading) })...)
	rows := t.Rows
	if t.Total != nil {
		rows = append(slices.Clip(rows), row{Cells: t.Total})
	}
	for _, r := range rows {
		sheet.Add(line(func(column sheetColumn) any { return column.value(r.Cells[column.cell]) })...)
	}
	return sheet.Bytes()
}

// joinNonEmpty is strings.Join without the parts that are empty.
func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// download sends a CSV file. If there were more rows than a file holds, its name says so.
func (v *visit) download(name string, sheet []byte, partial bool) error {
	name += atTheBank(clock.Now(), "-20060102-150405")
	if partial {
		name += "-partial"
	}
	v.c.Attachment(name + ".csv")
	v.c.Set(fiber.HeaderContentType, spreadsheet.ContentType)
	return v.c.Send(sheet)
}
