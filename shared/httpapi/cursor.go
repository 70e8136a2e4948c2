package httpapi

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/problem"
)

var errCursor = problem.Field("cursor", "must be a next_cursor from this list")

// paging names the parameters that may change from page to page. Any other is a filter.
var paging = []string{"cursor", "limit", "examine"}

// scope says which list a cursor belongs to. A cursor is its position, and then a
// dot and its scope if the list has one.
type scope struct {
	Of     string            `json:"of,omitempty"` // the id in the path
	Filter map[string]string `json:"filter,omitempty"`
}

// Cursor returns the cursor of the page after a position, or nil for no position.
// It carries the request's filter.
func Cursor[Position any](c *fiber.Ctx, after *Position) *string {
	if after == nil {
		return nil
	}
	return new(scope{c.Params("id"), filterOf(c.Context().QueryArgs())}.cursorAt(after))
}

func (in scope) cursorAt(position any) string {
	if in.Of == "" && len(in.Filter) == 0 {
		return encodeCursorPart(position)
	}
	return encodeCursorPart(position) + "." + encodeCursorPart(in)
}

// EncodeCursor is Cursor for a list whose filter is not simply the request's query, such as
// one on a page of HTML. It returns "" for no position. An empty value is no part of a filter.
func EncodeCursor[Position any](after *Position, filter map[string]string) string {
	if after == nil {
		return ""
	}
	in := scope{Filter: maps.Clone(filter)}
	maps.DeleteFunc(in.Filter, func(_, value string) bool { return value == "" })
	return in.cursorAt(after)
}

// DecodeCursor returns the position in a cursor that EncodeCursor made with the same filter, or nil for "".
func DecodeCursor[Position any](cursor string, filter map[string]string) (*Position, error) {
	if cursor == "" {
		return nil, nil
	}
	position, in, err := splitCursor(cursor)
	if err != nil || in.Of != "" {
		return nil, errCursor
	}
	for _, name := range slices.Sorted(maps.Keys(filter)) {
		if filter[name] != in.Filter[name] {
			return nil, errFilterChanged(name)
		}
	}
	after := new(Position)
	return after, decodeCursorPart(position, after)
}

func errFilterChanged(name string) error {
	return problem.Field(name, "is not what it was on the page that gave the cursor: send the same, leave it out, or start again with no cursor")
}

func filterOf(query *fasthttp.Args) map[string]string {
	filter := map[string]string{}
	query.VisitAll(func(name, value []byte) {
		if len(value) > 0 && !slices.Contains(paging, string(name)) {
			filter[string(name)] = string(value)
		}
	})
	return filter
}

// restoreFilter gives a query the filter of its cursor, before any handler reads it.
// The query may repeat that filter, or a part of it, and may not differ from it.
func restoreFilter(query *fasthttp.Args, allowed []string) error {
	cursor := query.Peek("cursor")
	if len(cursor) == 0 {
		return nil
	}
	_, in, err := splitCursor(string(cursor))
	if err != nil {
		return err
	}
	var changed error
	query.VisitAll(func(key, value []byte) {
		if name := string(key); changed == nil && !slices.Contains(paging, name) && string(value) != in.Filter[name] {
			changed = errFilterChanged(fieldName(name, "query"))
		}
	})
	if changed != nil {
		return changed
	}
	for _, name := range slices.Sorted(maps.Keys(in.Filter)) {
		if !isKnown(allowed, name) || slices.Contains(paging, name) || checkValue([]byte(in.Filter[name])) != nil {
			return errCursor
		}
		query.Set(name, in.Filter[name])
	}
	return nil
}

// readPosition reads the position in the request's cursor.
func readPosition(c *fiber.Ctx, into any) error {
	position, in, err := splitCursor(c.Query("cursor"))
	if err != nil || in.Of != c.Params("id") {
		return errCursor
	}
	return decodeCursorPart(position, into)
}

func splitCursor(cursor string) (position string, in scope, err error) {
	position, packed, scoped := strings.Cut(cursor, ".")
	if scoped {
		err = decodeCursorPart(packed, &in)
	}
	return position, in, err
}

func encodeCursorPart(value any) string {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(fmt.Sprintf("a %T cannot be in a cursor: %v", value, err))
	}
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func decodeCursorPart(packed string, into any) error {
	encoded, err := base64.RawURLEncoding.DecodeString(packed)
	if err != nil || json.Unmarshal(encoded, into, json.RejectUnknownMembers(true)) != nil {
		return errCursor
	}
	return nil
}
