package rail

import "time"

// FailurePoint is where a call broke down.
type FailurePoint string

// The failure points. A call that was answered and understood has none.
const (
	AtConnection      FailurePoint = "connection"       // it never had one
	OnTheNetwork      FailurePoint = "network"          // the connection broke or stalled, going or coming
	InTheirProcessing FailurePoint = "their_processing" // they had the whole request, and were silent or wrong
)

// Trace is the record of one call. Its times are this process's; one that is
// missing was never reached.
type Trace struct {
	Call         string `json:"call"` // "payment", "inquiry", "recall" or "recipient_check"
	Institution  string `json:"institution"`
	Route        string `json:"route"`
	Reference    string `json:"reference,omitzero"`
	Endpoint     string `json:"endpoint"`
	RequestBytes int    `json:"request_bytes"`

	StartedAt   time.Time `json:"started_at"`
	ConnectedAt time.Time `json:"connected_at,omitzero"`
	WrittenAt   time.Time `json:"written_at,omitzero"`
	FirstByteAt time.Time `json:"first_byte_at,omitzero"`
	DoneAt      time.Time `json:"done_at"`

	HTTPStatus   int          `json:"http_status,omitzero"`
	Outcome      Kind         `json:"outcome"`
	Code         string       `json:"code,omitzero"`
	Said         string       `json:"said,omitzero"`
	FailurePoint FailurePoint `json:"failure_point,omitzero"`
}

// Result returns what the call showed.
func (t Trace) Result() Outcome { return Outcome{t.Outcome, t.Code, t.Said} }

// Ended returns t with its outcome, and the failure point that its times show.
func (t Trace) Ended(outcome Outcome, at time.Time) Trace {
	t.Outcome, t.Code, t.Said, t.DoneAt = outcome.Kind, outcome.Code, outcome.Said, at
	waitedForThem := !t.WrittenAt.IsZero() && t.FirstByteAt.IsZero()
	switch {
	case outcome.Kind == NotSent:
		t.FailurePoint = AtConnection
	case outcome.Kind != Unknown:
	case t.Code == BadStatus, t.Code == Unreadable, t.Code == Timeout && waitedForThem:
		t.FailurePoint = InTheirProcessing
	case t.Code == Timeout, t.Code == Reset:
		t.FailurePoint = OnTheNetwork
	}
	return t
}
