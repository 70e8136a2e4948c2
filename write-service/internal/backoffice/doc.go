// Package backoffice holds what the bank's staff can do. A new action for staff goes in
// staff, whose usecases.go lists each with its role and its audit action.
//
//	staff       every use case, for both the operator API and the console
//	operator    staff members, their roles and their tokens
//	backend     the bank's own systems, their scopes, their keys and their tokens
//	bookkeeping the transactions that back ends post
//	correction  requests that need two people: adjustments, reversals and resolutions
//	erasure     removes a former customer's name, memos and keys
//	importer    brings customers and balances over from another core
//	importfile  reads and checks the file for that
//	claim       customers' disputes
//	stale       the job that ends requests and claims which can no longer apply
//	telling     what to tell each customer about a transfer
//	recovery    the operating mode, and noticing a restored ledger
//	rotation    the steps that rotate a key, and the record of which are in use
//	lookup      finds a customer, or anything that has an id
//	timeline    what happened to one transfer
//	overview    the queues of work that waits for a person
package backoffice
