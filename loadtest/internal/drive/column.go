package drive

import "github.com/jackc/pgx/v5"

// Column returns a query's only column. It asks the present primary, as the owner, on a connection of its own.
func Column[T any](b Bank, sql string, args ...any) []T {
	b.t.Helper()
	conn := Must(pgx.Connect(b.t.Context(), b.OwnerURL()))(b.t)
	defer conn.Close(b.t.Context())
	rows, _ := conn.Query(b.t.Context(), sql, args...)
	return Must(pgx.CollectRows(rows, pgx.RowTo[T]))(b.t)
}
