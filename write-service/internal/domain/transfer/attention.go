package transfer

import "time"

// Attention says why an operator has to look at a transfer. A transfer that has one is in the operators' queue.
type Attention string

// The reasons for attention.
const (
	Overdue           Attention = "overdue"            // it has been UNKNOWN for too long; inquiries go on
	TriesSpent        Attention = "tries_spent"        // every inquiry that is allowed has been made
	AwaitingStatement Attention = "awaiting_statement" // the network cannot find it, on a route where that proves nothing
	CannotInquire     Attention = "cannot_inquire"     // its answer was lost, on a route whose connector cannot ask about it
	Inconclusive      Attention = "inconclusive"       // the network's answers prove nothing about the payment; inquiries go on
	RouteMissing      Attention = "route_missing"      // the route that it took is not in the network file
	Vanished          Attention = "vanished"           // the network once had it, and cannot find it
	Unreachable       Attention = "unreachable"        // it is an escrow that cannot reach the other bank, and is still held
	RecallUnanswered  Attention = "recall_unanswered"  // the other bank has neither refused a recall nor sent the money

	Contradicted  Attention = "contradicted"   // an attempt has one result, and a late answer or a statement says the opposite
	ReturnRefused Attention = "return_refused" // the other bank sent back money that does not fit the payment
)

// Disputed reports whether the bank and the network disagree about where the transfer's money is.
func (a Attention) Disputed() bool { return a == Contradicted || a == ReturnRefused }

// Awaiting returns t with what it waits for: the time at which a worker takes it up, or nil, and
// the reason why an operator has to look, or "". A disputed transfer keeps its reason, so that
// nothing it goes on to do can hide the dispute.
func (t Transfer) Awaiting(at *time.Time, attention Attention) Transfer {
	t.NextActionAt = at
	if !t.Attention.Disputed() {
		t.Attention = attention
	}
	return t
}
