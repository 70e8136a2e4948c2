// Package internal holds the read service, in the same layers as the write service.
// A layer imports only itself and the layers below it, which the linter checks.
//
//	api      HTTP routes
//	proof    the comparison of Redis with the ledger
//	worker   the work that fills Redis
//	retail   the use cases that answer a customer
//	store    PostgreSQL and Redis
//	domain   types and rules, with no I/O
//
// Package testrig stands apart from them, and only tests import it.
package internal
