// Package internal holds the write service, in layers. A layer imports only
// itself and the layers below it, which the linter checks.
//
//	api         HTTP: routes, and the console's pages
//	backoffice  what staff do, and who may
//	proof       seals, archives and verification
//	worker      loops that carry transfers on, and send notifications
//	interbank   other banks: payments, statements and settlement
//	retail      what a customer does
//	store       PostgreSQL: the commit, the tables and every query
//	domain      types and rules, with no I/O
//	platform    tools that know nothing of banking rules
//
// commands.go lists every command that can change money or access.
package internal
