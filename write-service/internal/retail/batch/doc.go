// Package batch pays up to 10,000 accounts on one request. The batch is authorised and graded once, and
// holds its total. Its lines then start in chunks, and from there on each is an ordinary transfer.
//
//	submit.go    a customer's session authorises a batch, and its total is held
//	verdict.go   an operator decides one that the risk policy stopped
//	advance.go   a chunk of its lines start
//	runner.go    the loop that sees to that
//	stop.go      what has not gone is cancelled, or stopped
//	find.go      batches and their lines' results are read
//
// Package batchfile reads the lines from a CSV file or a workbook.
package batch
