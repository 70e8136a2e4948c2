package verification

import (
	"fmt"
	"time"
)

// findingsKept is how many findings are kept for each check, so that a check which finds many does not hide the others.
const findingsKept = 50

// Check is a promise that a finding shows to be broken.
type Check string

// The checks.
const (
	Seals        Check = "seals"        // sealed rows are as they were, and the chain is whole
	Audit        Check = "audit"        // each audit record has its keyed hash
	Transactions Check = "transactions" // each balances, in one currency
	Postings     Check = "postings"     // each transfer has those that its state calls for
	Sequences    Check = "sequences"    // an account's entries have no gap
	Balances     Check = "balances"     // they equal the entries
	Holds        Check = "holds"        // they equal the open transfers
	Customers    Check = "customers"    // one who is closed or erased is wholly so
)

// Finding is one thing that is wrong.
type Finding struct {
	Check  Check  `json:"check"`
	Object string `json:"object"` // an id, a table or a checkpoint
	Detail string `json:"detail"`
}

func (f Finding) String() string { return fmt.Sprintf("%s: %s: %s", f.Check, f.Object, f.Detail) }

// Report is what has been looked at, and what was found.
type Report struct {
	Findings     []Finding `json:"-"`             // the first few of each check
	FindingCount int64     `json:"finding_count"` // including those that were not kept
	Checked      Counts    `json:"checked"`
	SealedAt     time.Time `json:"sealed_at,omitzero"` // of the last checkpoint; later rows have no seal yet
	Notes        []string  `json:"notes,omitzero"`     // things that are not faults but must stay on record, such as accepted losses
}

// Counts says how many of each thing have been looked at.
type Counts struct {
	Checkpoints  int64 `json:"checkpoints"`
	Copies       int64 `json:"checkpoint_copies"`
	AuditEvents  int64 `json:"audit_events"`
	Transactions int64 `json:"transactions"`
	Transfers    int64 `json:"transfers"`
	Entries      int64 `json:"entries"`
	Accounts     int64 `json:"accounts"`
}

func (c Counts) String() string {
	return fmt.Sprintf("%d checkpoints, %d copies of them, %d audit records, %d transactions, %d transfers, %d entries and %d accounts",
		c.Checkpoints, c.Copies, c.AuditEvents, c.Transactions, c.Transfers, c.Entries, c.Accounts)
}

func (r *Report) find(check Check, object any, format string, args ...any) {
	r.add(Finding{Check: check, Object: fmt.Sprint(object), Detail: fmt.Sprintf(format, args...)})
}

func (r *Report) add(found Finding) {
	r.FindingCount++
	kept := 0
	for _, f := range r.Findings {
		if f.Check == found.Check {
			kept++
		}
	}
	if kept < findingsKept {
		r.Findings = append(r.Findings, found)
	}
}
