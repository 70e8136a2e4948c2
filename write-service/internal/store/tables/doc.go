// Package tables describes each table that joins a commit, once, in a file of its own: its
// columns, how a batch locks or reads its rows, and how their changes are written. Statements
// are made from the list of columns, so nothing is matched to Go by its position.
//
// To add a column, add a line to the table's list, and mark it fixed if it never changes. To add a table, declare its rows in
// domain/book/tables.go, describe it in a file here, and give it a place in commit.go.
//
// A query off the hot path that returns whole rows of one of these tables uses the same
// list, through One and All. Every other query is in package queries.
package tables
