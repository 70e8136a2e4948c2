// Package mode says what the bank lets through in each operating mode. After a
// failure it opens in steps, so that a fault which is left meets little money.
package mode

import "slices"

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
	TransfersPerSecond int  `json:"transfers_per_second,omitzero"` // on each instance; zero is no cap
	// Inquiring are the banks that are asked about old transfers, and may send money in.
	Inquiring []string `json:"inquiring"`
	// Open are the banks that take new transfers too.
	Open []string `json:"open"`
}

// SendsTo reports whether a new transfer may go to another bank.
func (t Terms) SendsTo(bankCode string) bool {
	return t.Mode == Normal || t.Mode.Reached(Institutions) && slices.Contains(t.Open, bankCode)
}

// AcceptsResultsFrom reports whether another bank is reconnected, even if only to finish what was begun.
func (t Terms) AcceptsResultsFrom(bankCode string) bool {
	return t.SendsTo(bankCode) || t.Mode.Reached(Institutions) && slices.Contains(t.Inquiring, bankCode)
}
