package postgres

// Columns turns rows into one array for each column: the arguments of a
// statement that writes them all at once with unnest. In the select list, unnest is
// cheaper than in FROM, where each array is first copied into a table of its own.
func Columns[Row any](rows []Row, values func(Row) []any) []any {
	if len(rows) == 0 {
		var blank Row
		return make([]any, len(values(blank))) // unnest gives no rows for NULL
	}
	byRow := make([][]any, len(rows))
	for i, row := range rows {
		byRow[i] = values(row)
	}
	arguments := make([]any, len(byRow[0]))
	for column := range arguments {
		arguments[column] = Array{Rows: len(rows), Value: func(row int) any { return byRow[row][column] }}
	}
	return arguments
}
