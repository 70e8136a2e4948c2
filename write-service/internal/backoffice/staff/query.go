package staff

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

// Query is a use case that only reads.
type Query[Input, Result any] struct {
	read func(Services, context.Context, operator.Operator, Input) (Result, error)

	scope          string // that opens it to back ends, if any does
	readForBackEnd func(Services, context.Context, Input) (Result, error)
}

func query[Input, Result any](read func(Services, context.Context, operator.Operator, Input) (Result, error)) Query[Input, Result] {
	return Query[Input, Result]{read: read}
}

// Do answers the query, with as much as the caller may see.
func (q Query[Input, Result]) Do(ctx context.Context, caller Caller, input Input) (none Result, err error) {
	if caller.backEnd == nil {
		return q.read(*caller.services, ctx, caller.operator, input)
	}
	if err := caller.admitBackEnd(q.scope, mode.ReadOnly); err != nil {
		return none, err
	}
	return q.readForBackEnd(*caller.services, ctx, input)
}

// Refuse returns what a caller is told when their input cannot be read: why not, unless the query is closed to them anyway.
func (q Query[Input, Result]) Refuse(caller Caller, unreadable error) error {
	if caller.backEnd == nil {
		return unreadable
	}
	return cmp.Or(caller.admitBackEnd(q.scope, mode.ReadOnly), unreadable)
}

// List is a query whose result comes in pages. A position is a place in the list.
type List[Filter, Position, Item any] = Query[Selection[Filter, Position], Page[Item, Position]]

// Selection asks for one page of a list.
type Selection[Filter, Position any] struct {
	Filter Filter
	Limit  int
	After  *Position // the Next of the page before; nil for the first page
}

// Page is one page of a list.
type Page[Item, Position any] struct {
	Items []Item
	Next  *Position // nil on the last page
}

// Status filters a list by its items' status. The empty status means any.
type Status string

// StatusAndTransfer filters a list by its items' status, by the transfer that they are about, or by both.
type StatusAndTransfer struct {
	Status     Status
	TransferID string
}

// parseStatus accepts no status, or one of those allowed.
func parseStatus[S ~string](text Status, allowed []S) (S, error) {
	if err := problem.OneOf(S(text), allowed); text != "" && err != nil {
		return "", problem.Field("status", err.Error())
	}
	return S(text), nil
}

// parseTransferID returns nil for no id.
func parseTransferID(text string) (*id.Transfer, error) {
	if text == "" {
		return nil, nil
	}
	parsed, err := id.Parse[id.Transfer](text)
	if err != nil {
		return nil, problem.Field("transfer_id", err.Error())
	}
	return &parsed, nil
}

// pageByID returns a page of things whose ids are in time order.
// fetch returns up to limit of those that are older than before, newest first.
func pageByID[Filter any, ID id.Any, Row, Item any](
	wanted Selection[Filter, ID], fetch func(before ID, limit int) ([]Row, error), view func(Row) (ID, Item),
) (page Page[Item, ID], err error) {
	rows, err := fetch(*cmp.Or(wanted.After, new(ID(uuid.Max))), wanted.Limit+1) // one more shows whether there is a next page
	if err != nil {
		return page, err
	}
	for i, row := range rows[:min(len(rows), wanted.Limit)] {
		position, item := view(row)
		page.Items = append(page.Items, item)
		if i == wanted.Limit-1 && len(rows) > wanted.Limit {
			page.Next = &position
		}
	}
	return page, nil
}
