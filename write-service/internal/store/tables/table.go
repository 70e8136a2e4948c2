package tables

import (
	"cmp"
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
)

// Table is the columns of one table, and the statements that follow from them.
type Table[Row any] struct {
	// Columns is the select list whose values Fields takes.
	Columns string
	// Select starts a query whose rows Scan reads.
	Select string

	name    string
	thing   string // what a row is called when it is not found
	key     []string
	columns []column[Row]
	fields  []func(*Row) any
}

// describe returns a table with the columns of its primary key, and all of its columns.
func describe[Row any](name, thing string, key []string, columns ...column[Row]) *Table[Row] {
	t := &Table[Row]{name: name, thing: thing, key: key, columns: columns}
	var selected []string
	for _, c := range columns {
		if c.field != nil {
			selected, t.fields = append(selected, cmp.Or(c.readAs, c.name)), append(t.fields, c.field)
		}
	}
	t.Columns = " " + strings.Join(selected, ", ") + " "
	t.Select = "SELECT" + t.Columns + "FROM " + name + " "
	return t
}

var byID = []string{"id"}

// Fields returns the places in a row that Columns are scanned to.
func (t *Table[Row]) Fields(row *Row) []any {
	return t.appendFields(make([]any, 0, len(t.fields)), row)
}

func (t *Table[Row]) appendFields(fields []any, row *Row) []any {
	for _, field := range t.fields {
		fields = append(fields, field(row))
	}
	return fields
}

// Scan reads a row of Select.
func (t *Table[Row]) Scan(from pgx.CollectableRow) (row Row, err error) {
	err = from.Scan(t.Fields(&row)...)
	return row, err
}

// One returns the row that the rest of a query finds, or the problem that there is no such thing.
func (t *Table[Row]) One(ctx context.Context, db postgres.Querier, rest string, args ...any) (Row, error) {
	return postgres.One(ctx, db, t.thing, t.Scan, t.Select+rest, args...)
}

// All returns the rows that the rest of a query finds.
func (t *Table[Row]) All(ctx context.Context, db postgres.Querier, rest string, args ...any) ([]Row, error) {
	return postgres.All(ctx, db, t.Scan, t.Select+rest, args...)
}

// pageByID ends a query for up to $2 rows whose ids are below $1, highest first.
const pageByID = `id < $1 ORDER BY id DESC LIMIT $2`

// pageByStatus returns such a page of the rows in one status, or in any if that is empty.
func (t *Table[Row]) pageByStatus(ctx context.Context, db postgres.Querier, status string, before any, limit int) ([]Row, error) {
	if status == "" {
		return t.All(ctx, db, `WHERE `+pageByID, before, limit)
	}
	return t.All(ctx, db, `WHERE status = $3 AND `+pageByID, before, limit, status)
}
