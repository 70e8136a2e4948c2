// Package imports holds the record of a file of customers and balances that comes from another core:
// what it adds up to, who has allowed it, and how much of it is in the ledger.
package imports

import (
	"maps"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// Why an import's status refuses a change.
var (
	ErrNotApproved = problem.New(problem.Conflict, "import_not_approved", "The import needs the approval of two operators.")
	ErrApproved    = problem.New(problem.Conflict, "import_approved", "The import has been approved already.")
	ErrFinished    = problem.New(problem.Conflict, "import_finished", "The whole file has been imported.")
)

// Status is how far an import has come.
type Status string

// The statuses.
const (
	Checked  Status = "checked"  // the file is sound, and waits for two operators
	Approved Status = "approved" // nothing has been imported yet
	Partial  Status = "partial"  // the command is running, or has been cut short
	Stopped  Status = "stopped"  // by an operator; it takes two to let it go on
	Finished Status = "finished"
)

// Tally adds up some of a file's customers.
type Tally struct {
	Customers int                             `json:"customers"`
	Accounts  int                             `json:"accounts"`
	Balances  map[money.Currency]money.Amount `json:"balances"`
}

// Equal reports whether two tallies have the same figures.
func (t Tally) Equal(other Tally) bool {
	return t.Customers == other.Customers && t.Accounts == other.Accounts && maps.Equal(t.Balances, other.Balances)
}

// Plus returns the sum of two tallies of one file, whose whole is known to fit.
func (t Tally) Plus(more Tally) Tally {
	sum := Tally{t.Customers + more.Customers, t.Accounts + more.Accounts, map[money.Currency]money.Amount{}}
	maps.Copy(sum.Balances, t.Balances)
	for currency, amount := range more.Balances {
		sum.Balances[currency] += amount
	}
	return sum
}

// File is what two operators approve. Its bytes and their encoding fix everything that is imported.
type File struct {
	SHA256   string `json:"sha256"` // in hexadecimal
	Encoding string `json:"encoding"`
	Total    Tally  `json:"total"`
}

// Import is one file's way into the ledger.
type Import struct {
	ID id.Import
	File
	CheckedAt time.Time

	Approval id.Approval // the latest
	// Imported covers the file's first customers, in the order of their external ids. It changes in the commit that adds them.
	Imported              Tally
	StoppedAt, FinishedAt *time.Time
}

// Status returns where i stands.
func (i Import) Status() Status {
	switch {
	case i.FinishedAt != nil:
		return Finished
	case i.StoppedAt != nil:
		return Stopped
	case i.Approval.IsZero():
		return Checked
	case i.Imported.Customers == 0:
		return Approved
	}
	return Partial
}

// MayRun reports whether more of the file may be imported.
func (i Import) MayRun() bool { return i.Status() == Approved || i.Status() == Partial }

// CheckAwaitsApproval accepts an import that two operators could let run.
func (i Import) CheckAwaitsApproval() error {
	switch {
	case i.FinishedAt != nil:
		return ErrFinished
	case i.MayRun():
		return ErrApproved
	}
	return nil
}

// Approve returns i as free to run.
func (i Import) Approve(by id.Approval) (Import, error) {
	if err := i.CheckAwaitsApproval(); err != nil {
		return Import{}, err
	}
	i.Approval, i.StoppedAt = by, nil
	return i, nil
}

// Stop returns i as unable to go on without a new approval. Stopping it again changes nothing.
func (i Import) Stop(at time.Time) (Import, error) {
	if i.FinishedAt != nil {
		return Import{}, ErrFinished
	}
	if i.StoppedAt == nil {
		i.StoppedAt = &at
	}
	return i, nil
}

// Advance returns i with more of its file imported.
func (i Import) Advance(by Tally, at time.Time) Import {
	if i.Imported = i.Imported.Plus(by); i.Imported.Equal(i.Total) {
		i.FinishedAt = &at
	}
	return i
}
