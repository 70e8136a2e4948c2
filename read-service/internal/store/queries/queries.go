// Package queries holds the read service's named SQL, in one .sql file for each table.
// sqlc checks it against migrations/schema.sql, and generates db.go, models.go and the
// .sql.go files. Run `make queries` after changing a query.
package queries

import "github.com/wonjang/wonjang/shared/postgres"

// On returns the queries for a pool or a transaction. Use it rather than New, so that errors
// and NULLs are treated as postgres.ForQueries says. A query for one row that finds none
// fails with pgx.ErrNoRows.
func On(db postgres.DB) *Queries { return New(postgres.ForQueries(db, "")) }

// Expecting is like On, but a query that finds no row fails with the problem that there
// is no such thing, as in Expecting("job", db).GetJob(ctx, name).
func Expecting(thing string, db postgres.DB) *Queries { return New(postgres.ForQueries(db, thing)) }
