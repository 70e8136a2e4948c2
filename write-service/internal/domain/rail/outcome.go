package rail

import "slices"

// Outcome is what one call to a network showed.
type Outcome struct {
	Kind OutcomeKind
	// Code is one of the constants below, or the network's own reason for a rejection.
	Code string
	// Detail quotes the codes of an Inconclusive answer, for the operator who has to look into it.
	Detail string
}

// OutcomeKind is one of the four things that a call can show.
type OutcomeKind string

// The kinds of outcome. For a recall or a recipient check, Settled is a yes and Rejected is a no.
const (
	Settled  OutcomeKind = "settled"  // the network has paid, for good
	Rejected OutcomeKind = "rejected" // the network has not paid, and never will
	Unknown  OutcomeKind = "unknown"  // the request may have arrived, and there is no definite answer
	NotSent  OutcomeKind = "not_sent" // it is certain that no byte of the request left the bank
)

// TooLate is the code of a payment that was Rejected for arriving after its send-by time.
const TooLate = "too_late"

// Why an outcome is Unknown.
const (
	Pending    = "pending"    // the network has the payment, and has not finished with it
	Duplicate  = "duplicate"  // the network has had the payment before, and does not say how it ended
	NotFound   = "not_found"  // the network does not have the payment, which may only mean "not yet"
	Timeout    = "timeout"    // no whole answer came in time
	Reset      = "reset"      // the connection broke
	BadStatus  = "bad_status" // the protocol reported an error, such as an HTTP status other than 200
	Unreadable = "unreadable"
	// Inconclusive is an answer that could be read, but may be about the request and not the payment.
	Inconclusive = "inconclusive"
)

// Why a call was NotSent.
const (
	NoConnection = "no_connection"
	CircuitOpen  = "circuit_open"
	QueueFull    = "queue_full"
	Maintenance  = "maintenance"
	NoRoute      = "no_route"    // the network file does not have that bank, or that route
	Unsupported  = "unsupported" // the route's connector cannot make this kind of call
)

// Acknowledged reports whether the network said that it has the payment, and gave no result.
func (o Outcome) Acknowledged() bool {
	return o.Kind == Unknown && (o.Code == Pending || o.Code == Duplicate)
}

// IsNotFound reports whether the network said that it does not have the payment.
func (o Outcome) IsNotFound() bool { return o.Kind == Unknown && o.Code == NotFound }

// IsUnsupported reports whether the call was not made because the route's connector cannot make it.
func (o Outcome) IsUnsupported() bool { return o.Kind == NotSent && o.Code == Unsupported }

// BrokeDown reports whether the call got no answer that could be read.
func (o Outcome) BrokeDown() bool {
	return o.Kind == NotSent || o.Kind == Unknown && slices.Contains([]string{Timeout, Reset, BadStatus, Unreadable}, o.Code)
}
