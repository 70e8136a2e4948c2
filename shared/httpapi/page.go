package httpapi

import (
	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
)

const (
	defaultLimit = 50
	maxLimit     = 200
)

// List is one page of a list. NextCursor is null on the last page.
type List[Item any] struct {
	Items      []Item  `json:"items"`
	NextCursor *string `json:"next_cursor"`
}

// Page is the part of a list that a request asks for.
type Page[Position any] struct {
	Limit int
	After *Position // where the previous page ended; nil on the first
}

// ReadPage reads the limit and cursor parameters.
func ReadPage[Position any](c *fiber.Ctx) (Page[Position], error) {
	limit, err := QueryInt(c, "limit", defaultLimit, 1, maxLimit)
	page := Page[Position]{Limit: int(limit)}
	if err != nil || c.Query("cursor") == "" {
		return page, err
	}
	page.After = new(Position)
	return page, readPosition(c, page.After)
}

// ListByID answers with one page of things whose ids are in time order. fetch
// returns up to limit of those older than before, newest first.
func ListByID[ID id.Any, Row, Item any](c *fiber.Ctx, fetch func(before ID, limit int) ([]Row, error), view func(Row) (ID, Item)) error {
	page, err := ReadPage[ID](c)
	if err != nil {
		return err
	}
	before := ID(uuid.Max)
	if page.After != nil {
		before = *page.After
	}
	rows, err := fetch(before, page.Limit+1) // one more shows whether there is a next page
	if err != nil {
		return err
	}
	var list List[Item]
	for _, row := range rows[:min(len(rows), page.Limit)] {
		var item Item
		before, item = view(row)
		list.Items = append(list.Items, item)
	}
	if len(rows) > page.Limit {
		list.NextCursor = Cursor(c, &before)
	}
	return Send(c, fiber.StatusOK, list)
}
