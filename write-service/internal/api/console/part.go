package console

import (
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// part is the part of a list that a page wants.
type part struct {
	status string // empty for any
	text   string // that is searched for, if the list is a search
	cursor string // empty for the start
	limit  int
}

// filter is what a cursor is tied to, so that it cannot be used in another list.
func (p part) filter() map[string]string { return map[string]string{"status": p.status, "q": p.text} }

// within returns a selection with the part's limit and position.
func within[Filter, Position any](p part, wanted staff.Selection[Filter, Position]) (_ staff.Selection[Filter, Position], err error) {
	wanted.Limit = p.limit
	wanted.After, err = httpapi.DecodeCursor[Position](p.cursor, p.filter())
	return wanted, err
}

// fetchRows returns the rows of a part of one of the back office's lists, and the cursor of the next part if there is one.
func fetchRows[Filter, Position, Item any](v *visit, list staff.List[Filter, Position, Item], filter Filter, p part, rowOf func(Item) row) ([]row, string, error) {
	wanted, err := within(p, staff.Selection[Filter, Position]{Filter: filter})
	if err != nil {
		return nil, "", err
	}
	page, err := ask(v, list, wanted)
	return namedRows(v, page.Items, rowOf), httpapi.EncodeCursor(page.Next, p.filter()), err
}

// itemsAbout returns the first page of what a list has about a transfer.
func itemsAbout[Position, Item any](v *visit, list staff.List[staff.StatusAndTransfer, Position, Item], about id.Transfer) ([]Item, error) {
	filter := staff.StatusAndTransfer{TransferID: about.String()}
	page, err := ask(v, list, staff.Selection[staff.StatusAndTransfer, Position]{Filter: filter, Limit: rowsShown})
	learnParties(v, page.Items)
	return page.Items, err
}
