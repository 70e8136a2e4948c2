package rail

import "time"

// CallKind is what a call to a network is for.
type CallKind string

// The kinds of call.
const (
	PaymentCall        CallKind = "payment"
	InquiryCall        CallKind = "inquiry"
	RecallCall         CallKind = "recall"
	SendBackCall       CallKind = "send_back"
	RecipientCheckCall CallKind = "recipient_check"
)

// FailurePoint is where a call broke down.
type FailurePoint string

// The failure points. A call that was answered and understood has none.
const (
	AtConnection      FailurePoint = "connection"       // the call never had a connection
	OnTheNetwork      FailurePoint = "network"          // the connection broke or stalled, in either direction
	InTheirProcessing FailurePoint = "their_processing" // the other side had the whole request, and gave no answer or a faulty one
)

// CallRecord describes one call, and is what the audit trail keeps of it. Its times come from
// this process's clock. A zero time is a stage that the call never reached.
type CallRecord struct {
	Kind         CallKind `json:"call"`
	Institution  string   `json:"institution"`
	Route        string   `json:"route"`
	Reference    string   `json:"reference,omitzero"`
	Endpoint     string   `json:"endpoint"`
	RequestBytes int      `json:"request_bytes"`

	StartedAt   time.Time `json:"started_at"`
	ConnectedAt time.Time `json:"connected_at,omitzero"`
	WrittenAt   time.Time `json:"written_at,omitzero"`
	FirstByteAt time.Time `json:"first_byte_at,omitzero"`
	DoneAt      time.Time `json:"done_at"`

	HTTPStatus   int          `json:"http_status,omitzero"`
	Outcome      OutcomeKind  `json:"outcome"`
	Code         string       `json:"code,omitzero"`
	Detail       string       `json:"said,omitzero"`
	FailurePoint FailurePoint `json:"failure_point,omitzero"`
}

// Result returns what the call showed.
func (c CallRecord) Result() Outcome { return Outcome{c.Outcome, c.Code, c.Detail} }

// Ended returns the record with its outcome, and with the failure point that its times show.
func (c CallRecord) Ended(outcome Outcome, at time.Time) CallRecord {
	c.Outcome, c.Code, c.Detail, c.DoneAt = outcome.Kind, outcome.Code, outcome.Detail, at
	waitedForThem := !c.WrittenAt.IsZero() && c.FirstByteAt.IsZero()
	switch {
	case outcome.Kind == NotSent:
		c.FailurePoint = AtConnection
	case outcome.Kind != Unknown:
	case c.Code == BadStatus, c.Code == Unreadable, c.Code == Timeout && waitedForThem:
		c.FailurePoint = InTheirProcessing
	case c.Code == Timeout, c.Code == Reset:
		c.FailurePoint = OnTheNetwork
	}
	return c
}
