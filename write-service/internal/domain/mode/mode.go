// Package mode says what the bank lets through in each operating mode. After a
// failure it opens in steps, so that a fault which is left meets little money.
package mode

import (
	"slices"
	"time"
)

// Mode is one step of a recovery.
type Mode string

// The modes.
const (
	Verify       Mode = "verify"       // closed to customers, while the books are checked
	ReadOnly     Mode = "read_only"    // sign-in, reads and replays
	SameBank     Mode = "same_bank"    // and same-bank transfers, at a capped rate
	Institutions Mode = "institutions" // and other banks, one at a time
	Replay       Mode = "replay"       // the same, while projections are rebuilt
	FinalVerify  Mode = "final_verify" // the same, while the books are checked again
	Normal       Mode = "normal"
)

// Steps lists the modes in the order of a recovery.
var Steps = []Mode{Verify, ReadOnly, SameBank, Institutions, Replay, FinalVerify, Normal}

// Reached reports whether m is step, or comes after it. A mode that only a newer
// release knows has reached nothing.
func (m Mode) Reached(step Mode) bool { return slices.Index(Steps, m) >= slices.Index(Steps, step) }

// Terms are a mode and its settings.
type Terms struct {
	Mode               Mode `json:"mode"`
	TransfersPerSecond int  `json:"transfers_per_second,omitzero"` // on all instances together; zero is no cap
	// Inquiring are the banks that are asked about old transfers, and may send money in.
	Inquiring []string `json:"inquiring"`
	// Open are the banks that take new transfers too.
	Open []string `json:"open"`
	// Since is when the bank entered the mode, if these are the terms in force.
	Since time.Time `json:"-"`
}

// reviewGrace is the most time that a review gains when the bank reopens.
const reviewGrace = time.Hour

// ReviewHasExpired reports whether the time for a review has run out. That never happens during a recovery, when
// staff may be unable to approve it. Afterwards it has an hour at least, or its whole time again if that is shorter.
func (t Terms) ReviewHasExpired(createdAt, expiresAt, now time.Time) bool {
	if t.Mode != Normal || now.Before(expiresAt) {
		return false
	}
	return !t.Since.After(createdAt) || !now.Before(t.Since.Add(min(expiresAt.Sub(createdAt), reviewGrace)))
}

// SendsTo reports whether a new transfer may go to another bank.
func (t Terms) SendsTo(bankCode string) bool {
	return t.Mode == Normal || t.Mode.Reached(Institutions) && slices.Contains(t.Open, bankCode)
}

// AcceptsResultsFrom reports whether another bank is reconnected, even if only to finish what was begun.
func (t Terms) AcceptsResultsFrom(bankCode string) bool {
	return t.SendsTo(bankCode) || t.Mode.Reached(Institutions) && slices.Contains(t.Inquiring, bankCode)
}
