package postgres

import "github.com/jackc/pgx/v5/pgtype"

// Columns turns rows into one array for each column: the arguments of a
// statement that writes them all at once with unnest.
func Columns[Row any](rows []Row, values func(Row) []any) []any {
	if len(rows) == 0 {
		var blank Row
		return make([]any, len(values(blank))) // unnest gives no rows for NULL
	}
	var columns []pgtype.FlatArray[any] // which pgx encodes without reflection
	for i, row := range rows {
		for j, value := range values(row) {
			if i == 0 {
				columns = append(columns, make([]any, len(rows)))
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
