package console

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/problem"
)

const (
	rowsShown   = 50
	longestPage = 200 // that a list is asked for
	// A page of a filtered list can be short, so several may go to fill one here.
	pagesShown    = 5
	pagesExported = 50

	anyStatus = "any"
)

// listing is a page that is one table. Its texts are title.NAME, about.NAME and empty.NAME.
type listing struct {
	name     string
	statuses []string // that it can be filtered by, the usual one first
	headings []string // whose texts are column.HEADING
	fetch    func(*visit, part) (rows []row, nextCursor string, err error)

	actions       []action // on the whole list
	actsWhenEmpty bool

	group    string                    // of the statuses' texts, if it is not "status"
	template string                    // if the page has more than the table
	more     func(*visit) (any, error) // for that template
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

// collect follows the list's pages from the request's cursor, until it has enough rows.
// If a page fails, it returns the rows before that one too.
func (l listing) collect(v *visit, wanted, pages int) (rows []row, next string, err error) {
	status, err := l.status(v)
	if status == anyStatus {
		status = ""
	}
	next = v.c.Query("cursor")
	for page := 0; err == nil && page < pages && len(rows) < wanted && (page == 0 || next != ""); page++ {
		var more []row
		more, next, err = l.fetch(v, part{status: status, cursor: next, limit: min(wanted-len(rows), longestPage)})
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
	if problem.IsArchived(err) {
		page.Table.Archived, next, err = true, "", nil
	}
	page.Status, _ = l.status(v) // collect has the error
	page.Table.linkPages(v.back(), v.c.Query("cursor"), next)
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
