// Package store holds all the code that talks to PostgreSQL or Redis.
//
//	queries     named SQL, from which sqlc generates Go; a new query goes here if it can
//	ledger      what the layers above call for PostgreSQL, and the pipelined SQL that sqlc cannot generate
//	projection  the layout of Redis, with its commands and scripts
package store
