package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/spreadsheet"
)

const (
	rowsShown   = 50
	longestPage = 200 // that the API gives
	// A filtered page of the API can be short, so several may go to fill one here.
	pagesShown    = 5
	pagesExported = 50

	anyStatus = "any"
)

// listing is a page that is one table. Its texts are title.NAME, about.NAME and empty.NAME.
type listing struct {
	name     string
	statuses []string // that it can be filtered by, the usual one first
	headings []string // whose texts are column.HEADING
	fetch    func(*visit, part) (rows []row, next *string, err error)

	actions       []action // on the whole list
	actsWhenEmpty bool

	group    string                    // of the statuses' texts, if it is not "status"
	template string                    // if the page has more than the table
	more     func(*visit) (any, error) // for that template
}

// part is the part of a list that is wanted.
type part struct {
	status string // empty for any
	cursor *string
	limit  *int
}

type row struct {
	Cells   []cell
	Buttons []button
}

func rowsOf[Item any](items []Item, rowOf func(Item) row) []row {
	rows := make([]row, len(items))
	for i, item := range items {
		rows[i] = rowOf(item)
	}
	return rows
}

// table is rows, ready for a page.
type table struct {
	Name        string
	Headings    []string
	Rows        []row
	First, Next string // the addresses of other pages
}

// Acts reports whether the table needs a column of buttons.
func (t table) Acts() bool {
	return slices.ContainsFunc(t.Rows, func(r row) bool { return len(r.Buttons) > 0 })
}

// Filled reports whether a column has anything to show.
func (t table) Filled(column int) bool {
	return slices.ContainsFunc(t.Rows, func(r row) bool { return r.Cells[column].Text+r.Cells[column].Note != "" })
}

// Numeric reports whether a column is set to the right.
func (t table) Numeric(column int) bool {
	return slices.ContainsFunc(t.Rows, func(r row) bool { return r.Cells[column].Class == "number" })
}

func (l listing) status(v *visit) (string, error) {
	if len(l.statuses) == 0 {
		return "", nil
	}
	status := cmp.Or(v.c.Query("status"), l.statuses[0])
	if !slices.Contains(l.statuses, status) {
		return "", problem.Field("status", fmt.Sprintf("must be one of %v", l.statuses))
	}
	return status, nil
}

// collect follows the API's pages from the request's cursor.
func (l listing) collect(v *visit, wanted, pages int) (rows []row, next *string, err error) {
	status, err := l.status(v)
	if status == anyStatus {
		status = ""
	}
	next = optional[string](v.c.Query("cursor"))
	for page := 0; err == nil && page < pages && len(rows) < wanted && (page == 0 || next != nil); page++ {
		var more []row
		more, next, err = l.fetch(v, part{status, next, new(min(wanted-len(rows), longestPage))})
		rows = append(rows, more...)
	}
	return rows, next, err
}

// listPage is a table with its filters.
type listPage struct {
	Table    table
	Statuses []string
	Group    string
	Status   string
	Export   string
	Buttons  []button
	More     any // whatever else the page has
}

func (l listing) page(v *visit) (listPage, error) {
	rows, next, err := l.collect(v, rowsShown, pagesShown)
	page := listPage{Table: table{Name: l.name, Headings: l.headings, Rows: rows}, Statuses: l.statuses, Group: cmp.Or(l.group, "status")}
	page.Status, _ = l.status(v) // collect has the error
	if next != nil {
		page.Table.Next = amend(v.back(), "cursor", *next)
	}
	if v.c.Query("cursor") != "" {
		page.Table.First = amend(v.back(), "cursor", "")
	}
	if len(rows) > 0 {
		page.Export = amend(home+"/"+l.name+".csv", "status", v.c.Query("status"), "q", v.c.Query("q"), "cursor", v.c.Query("cursor"))
	}
	if len(rows) > 0 || l.actsWhenEmpty {
		page.Buttons = v.offer(everything, "", l.actions...)
	}
	return page, err
}

func (l listing) show(v *visit) error {
	page, err := l.page(v)
	if err != nil {
		return err
	}
	if l.more != nil {
		if page.More, err = l.more(v); err != nil {
			return err
		}
	}
	return v.render(cmp.Or(l.template, "list"), l.name, page)
}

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
	name += inSeoul(time.Now(), "-20060102-150405")
	if partial {
		name += "-partial"
	}
	v.c.Attachment(name + ".csv")
	v.c.Set(fiber.HeaderContentType, spreadsheet.ContentType)
	return v.c.Send(sheet)
}
