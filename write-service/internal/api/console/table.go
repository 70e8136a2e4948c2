package console

import (
	"slices"
)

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
	Total       []cell // of the rows, if the table has one
	First, Next string // the addresses of other pages
	Archived    bool   // the rows after these are in a period that is detached
}

// linkPages leads from the page at one cursor to the first page, and to the one at the next cursor.
func (t *table) linkPages(address, cursor, next string) {
	if next != "" {
		t.Next = amend(address, "cursor", next)
	}
	if cursor != "" {
		t.First = amend(address, "cursor", "")
	}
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
