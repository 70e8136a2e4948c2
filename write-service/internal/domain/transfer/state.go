package transfer

import (
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// Status is where a transfer stands.
type Status string

// The statuses.
const (
	Received  Status = "RECEIVED"
	Validated Status = "VALIDATED"
	Reserved  Status = "RESERVED"
	Unknown   Status = "UNKNOWN"
	Posted    Status = "POSTED"
	Failed    Status = "FAILED"
	Reversed  Status = "REVERSED"
)

// Statuses lists every status.
var Statuses = []Status{Received, Validated, Reserved, Unknown, Posted, Failed, Reversed}

// Open reports whether the transfer's result is still to come.
func (s Status) Open() bool { return s != Posted && s != Failed && s != Reversed }

// Holds reports whether money is set aside for the transfer.
func (s Status) Holds() bool { return s == Reserved || s == Unknown }

// Event is something that happens to a transfer.
type Event string

// The events.
const (
	Validate    Event = "validate"     // permission, limits and risk pass
	Decline     Event = "decline"      // they do not; or a review rejects it or expires
	Post        Event = "post"         // its entries commit, at once or when it falls due
	Reserve     Event = "reserve"      // funds are held
	Confirm     Event = "confirm"      // the network, an inquiry or a statement shows it settled
	Reject      Event = "reject"       // rejected, never sent, proven never processed, cancelled, or declined when due
	MarkUnknown Event = "mark_unknown" // sent, with no definite answer
	Reverse     Event = "reverse"      // returned or corrected
	PaidLate    Event = "paid_late"    // the network paid after all, and two operators approve
)

type transition struct {
	from  Status
	event Event
}

// transitions is the state machine. Nothing else changes a status.
var transitions = map[transition]Status{
	{Received, Validate}:    Validated,
	{Received, Decline}:     Failed,
	{Validated, Post}:       Posted,
	{Validated, Reserve}:    Reserved,
	{Reserved, Post}:        Posted,
	{Reserved, Confirm}:     Posted,
	{Reserved, Reject}:      Failed,
	{Reserved, MarkUnknown}: Unknown,
	{Unknown, Reserve}:      Reserved, // an escrow that is proven not to have arrived
	{Unknown, Confirm}:      Posted,
	{Unknown, Reject}:       Failed,
	{Posted, Reverse}:       Reversed,
	{Failed, PaidLate}:      Posted,
}

// Step is one change of status.
type Step struct {
	To     Status    `json:"to"`
	At     time.Time `json:"at,omitzero"` // zero for the steps that commit with the transfer's creation
	Reason Reason    `json:"reason,omitempty"`

	// These say more about a failure.
	Limit     limit.Name `json:"limit,omitempty"`     // that it would have passed
	WillRetry bool       `json:"will_retry,omitzero"` // its standing order tries again later that day, with another transfer
}

// Apply returns t after one or more events, or an error if one cannot happen to it.
func (t Transfer) Apply(at time.Time, reason Reason, events ...Event) (Transfer, error) {
	t.Steps = slices.Grow(slices.Clip(t.Steps), len(events)) // a copy, so the caller's t stays as it was
	for _, event := range events {
		next, allowed := transitions[transition{t.Status(), event}]
		if !allowed {
			return Transfer{}, fmt.Errorf("transfer %s is %s, and cannot %s", t.ID, t.Status(), event)
		}
		step := Step{To: next, Reason: reason}
		if !at.Equal(t.CreatedAt) {
			step.At = at.UTC()
		}
		t.Steps = append(t.Steps, step)
	}
	t.UpdatedAt = at
	return t, nil
}
