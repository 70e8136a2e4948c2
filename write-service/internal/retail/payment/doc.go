// Package payment decides customers' transfers. Its files follow a transfer's life:
//
//	send.go       a customer's session authorises a payment
//	start.go      a payment starts, whoever authorised it: its key, the mode, the risk grade
//	pay.go        its accounts, limits and funds are checked, and its money is moved or held
//	fees.go       what it costs on top
//	postings.go   the legs that go into the ledger
//	usage.go      what it counts against: the customer's, the recipient's and a delegate's limits
//	held.go       a payment that was held until a time falls due, or is released early
//	cancel.go     or is cancelled, or stopped
//	refund.go     its money comes back from another bank
//	correct.go    two operators reverse it, or book it late
//
// A payment to another bank leaves this package as an Order. Package clearing sends that, and applies the answer.
package payment
