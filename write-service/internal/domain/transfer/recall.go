package transfer

import (
	"fmt"
	"slices"
	"time"
)

// RecallStatus is where a recall stands.
type RecallStatus string

// The statuses of a recall.
const (
	RecallRequested RecallStatus = "requested" // it is on its way, or the other bank has it
	RecallUnknown   RecallStatus = "unknown"   // it was sent, and the other bank may or may not have it
	RecallRefused   RecallStatus = "refused"   // by the other bank, or given up by this one; Code says which
	RecallReturned  RecallStatus = "returned"  // the money is back
)

// Recall is a request to another bank to send back a payment that has settled. A transfer keeps only its latest.
type Recall struct {
	Number       int          `json:"number"` // from 1; a refused recall can be followed by another
	StartedAt    time.Time    `json:"started_at"`
	Status       RecallStatus `json:"status"`         // never RecallReturned, which follows from the transfer being REVERSED
	Sends        int          `json:"sends,omitzero"` // how many times it has been sent
	Acknowledged bool         `json:"seen,omitzero"`  // the other bank has said that it has the recall
	Code         string       `json:"code,omitzero"`  // why it was refused
}

// RecallStatus returns where t's recall stands, or "" if none was asked for.
func (t Transfer) RecallStatus() RecallStatus {
	if t.NetworkState.Recall.Number > 0 && t.Status() == Reversed {
		return RecallReturned
	}
	return t.NetworkState.Recall.Status
}

// Recalling reports whether t has a recall with no result yet.
func (t Transfer) Recalling() bool {
	return t.RecallStatus() == RecallRequested || t.RecallStatus() == RecallUnknown
}

// StartRecall returns t, still POSTED, with a recall for a worker to send.
func (t Transfer) StartRecall(now time.Time) Transfer {
	t.NetworkState.Recall = Recall{Number: t.NetworkState.Recall.Number + 1, StartedAt: now, Status: RecallRequested}
	t.UpdatedAt = now
	return t.Awaiting(&now, "")
}

// RecallID returns the id of t's latest recall, which is the same each time that recall is sent.
func (t Transfer) RecallID() string {
	return fmt.Sprintf("%s_%d", t.ID.String()[len(t.ID.Prefix()):], t.NetworkState.Recall.Number)
}

// PayingAttempt returns the reference of the attempt that settled, or else of the latest one that
// may have left the bank. Its Attempt is 0 if none can have.
func (t Transfer) PayingAttempt() Reference {
	if i := slices.IndexFunc(t.NetworkState.Attempts, func(a Attempt) bool { return a.Result == Settled }); i >= 0 {
		return Reference{t.ID, i + 1}
	}
	for i, attempt := range slices.Backward(t.NetworkState.Attempts) {
		if attempt.Result != NeverSent {
			return Reference{t.ID, i + 1}
		}
	}
	return Reference{Transfer: t.ID}
}
