package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

// Columns turns rows into one array for each column: the arguments of a
// statement that writes them all at once with unnest. In the select list, unnest is
// cheaper than in FROM, where each array is first copied into a table of its own.
func Columns[Row any](rows []Row, values func(Row) []any) []any {
	if len(rows) == 0 {
		var blank Row
		return make([]any, len(values(blank))) // unnest gives no rows for NULL
	}
	var columns []Array
	for i, row := range rows {
		for j, value := range values(row) {
			if i == 0 {
				columns = append(columns, make(Array, len(rows)))
			}
			columns[j][i] = value
		}
	}
	arguments := make([]any, len(columns))
	for j, column := range columns {
		arguments[j] = column
	}
	return arguments
}

// Array is an argument that holds one value for each row. It makes room for itself before it is encoded. pgx starts each
// statement with a small buffer, and growing that was a fifth of what a transfer allocated.
type Array []any

func (c Array) size() (bytes int) {
	const header, usual = 20, 20 // a UUID and its length
	for _, value := range c {
		switch value := value.(type) {
		case []byte:
			bytes += len(value)
		case string:
			bytes += len(value)
		}
	}
	return header + usual*len(c) + bytes
}

type columnPlan struct{ next pgtype.EncodePlan }

func planColumn(value any) (plan pgtype.WrappedEncodePlanNextSetter, as any, ok bool) {
	c, ok := value.(Array)
	return &columnPlan{}, pgtype.FlatArray[any](c), ok // which pgx encodes without reflection
}

func (p *columnPlan) SetNext(next pgtype.EncodePlan) { p.next = next }

func (p *columnPlan) Encode(value any, into []byte) ([]byte, error) {
	c, _ := value.(Array)
	if size := c.size(); cap(into)-len(into) < size {
		into = slices.Grow(into, size+2*len(into)) // and some for the columns that follow
	}
	return p.next.Encode(pgtype.FlatArray[any](c), into)
}
