// Package standingorder pays on a customer's behalf, later and by a rule. The order is authorised
// and graded once, and holds nothing. Funds, limits and fees are judged each time that it falls due.
//
//	create.go   a customer's session authorises an order
//	change.go   it is paused, resumed, skipped or cancelled
//	pay.go      an occurrence becomes a transfer
//	runner.go   the loop that sees to that
//	runs.go     what became of each occurrence is read
//
// Package standing has the rules of when an order falls due.
package standingorder
