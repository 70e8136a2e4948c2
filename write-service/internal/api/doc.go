// Package api holds the HTTP servers, and is the only layer that uses Fiber. A handler reads a
// request into a type that is generated from its OpenAPI document, calls a lower layer, and writes
// the reply. It has no business rule and no SQL. A new route goes here.
//
//	customerapi  customers' apps
//	opsapi       staff, as JSON
//	ledgerapi    back ends' use of the general ledger
//	route        what those two have in common
//	console      staff, as pages
//	networkapi   credits and returns from other banks
package api
