package transfer

import (
	"fmt"
	"slices"
	"time"
)

// RecallStatus is how a request to another bank for a payment's money has fared.
type RecallStatus string

// The statuses of a recall.
const (
	RecallRequested RecallStatus = "requested" // it is on its way, or the other bank has it
	RecallUnknown   RecallStatus = "unknown"   // it was sent, and the other bank may or may not have it
	RecallRefused   RecallStatus = "refused"
	RecallReturned  RecallStatus = "returned" // the money is back
)

// Recall is the latest request for a payment's money.
type Recall struct {
	Number    int          `json:"number"` // a refused one can be followed by another
	StartedAt time.Time    `json:"started_at"`
	Status    RecallStatus `json:"status"` // never RecallReturned, which only the ledger can say
	Sends     int          `json:"sends,omitzero"`
	Seen      bool         `json:"seen,omitzero"` // the other bank has said that it has it
	Code      string       `json:"code,omitzero"` // why it was refused
}

// RecallStatus returns where t's recall stands, or "" if none was asked for.
func (t Transfer) RecallStatus() RecallStatus {
	if t.Network.Recall.Number > 0 && t.Status() == Reversed {
		return RecallReturned
	}
	return t.Network.Recall.Status
}

// Recalling reports whether t has a recall with no result yet.
func (t Transfer) Recalling() bool {
	return t.RecallStatus() == RecallRequested || t.RecallStatus() == RecallUnknown
}

// StartRecall returns t, still POSTED, with a recall for a worker to send.
func (t Transfer) StartRecall(now time.Time) Transfer {
	t.Network.Recall = Recall{Number: t.Network.Recall.Number + 1, StartedAt: now, Status: RecallRequested}
	t.UpdatedAt = now
	return t.Awaiting(&now, "")
}

// RecallID names t's latest recall on the network, however often it is sent.
func (t Transfer) RecallID() string {
	return fmt.Sprintf("%s_%d", t.ID.String()[len(t.ID.Prefix()):], t.Network.Recall.Number)
}

// Paying returns the reference of the attempt that paid, or else of the latest that
// can have left the bank. Its Attempt is 0 if none can.
func (t Transfer) Paying() Reference {
	if i := slices.IndexFunc(t.Network.Attempts, func(a Attempt) bool { return a.Fate == Settled }); i >= 0 {
		return Reference{t.ID, i + 1}
	}
	for i, attempt := range slices.Backward(t.Network.Attempts) {
		if attempt.Fate != NeverSent {
			return Reference{t.ID, i + 1}
		}
	}
	return Reference{Transfer: t.ID}
}
