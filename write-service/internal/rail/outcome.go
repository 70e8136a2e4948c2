package rail

// Kind is what one call shows about a payment.
type Kind string

// The four cases.
const (
	Settled  Kind = "settled"
	Rejected Kind = "rejected"
	Unknown  Kind = "unknown"  // the network may have it, and has given no result
	NotSent  Kind = "not_sent" // no byte of this call left the bank
)

// Outcome is the result of one call.
type Outcome struct {
	Kind Kind
	Code string // one of those below, or the network's own reason for a rejection
	Said string // the status and the reasons of an Inconclusive answer, for whoever has to look into it
}

// TooLate is why a payment that arrived after its send-by time was Rejected.
const TooLate = "too_late"

// Why an outcome is Unknown.
const (
	Pending    = "pending"
	Duplicate  = "duplicate"
	NotFound   = "not_found"
	Timeout    = "timeout"
	Reset      = "reset"
	BadStatus  = "bad_status" // any HTTP status but 200
	Unreadable = "unreadable"
	// Inconclusive is an answer that was understood, and may be about the call and not the payment.
	Inconclusive = "inconclusive"
)

// Why a call was NotSent.
const (
	NoConnection = "no_connection"
	CircuitOpen  = "circuit_open"
	QueueFull    = "queue_full"
	Maintenance  = "maintenance"
	NoRoute      = "no_route"
)

// Acknowledged reports whether the network said that it has the payment, and gave no result.
func (o Outcome) Acknowledged() bool {
	return o.Kind == Unknown && (o.Code == Pending || o.Code == Duplicate)
}

// Missing reports whether the network said that it does not have the payment.
func (o Outcome) Missing() bool { return o.Kind == Unknown && o.Code == NotFound }
