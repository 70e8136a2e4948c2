package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/spreadsheet"
)

func (l listing) export(v *visit) error {
	rows, next, err := l.collect(v, pagesExported*longestPage, pagesExported)
	if err != nil {
		return err
	}
	return v.download(l.name, table{Headings: l.headings, Rows: rows}.sheet(v.tongue), next != nil)
}

// sheet gives the column "amount" a neighbour for its currency.
func (t table) sheet(in tongue) []byte {
	var headings []any
	for _, heading := range t.Headings {
		if headings = append(headings, in.say("column."+heading)); heading == "amount" {
			headings = append(headings, in.say("column.currency"))
		}
	}
	sheet := spreadsheet.New(headings...)
	for _, r := range t.Rows {
		var values []any
		for i, c := range r.Cells {
			if values = append(values, cmp.Or(c.value, any(joined(" · ", c.Text, c.Note)))); t.Headings[i] == "amount" {
				values = append(values, c.currency)
			}
		}
		sheet.Add(values...)
	}
	return sheet.Bytes()
}

// joined leaves out what is empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// download says in the file's name when there was more than a file holds.
func (v *visit) download(name string, sheet []byte, partial bool) error {
	name += inSeoul(clock.Now(), "-20060102-150405")
	if partial {
		name += "-partial"
	}
	v.c.Attachment(name + ".csv")
	v.c.Set(fiber.HeaderContentType, spreadsheet.ContentType)
	return v.c.Send(sheet)
}
