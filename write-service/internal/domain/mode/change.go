package mode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/problem"
)

// Facts are what the ledger shows of a recovery's progress.
type Facts struct {
	// Verified says that the last verification began in the present mode, and found nothing.
	Verified bool
	// Unsettled are the banks with transfers that were sent, and are still being asked about.
	Unsettled []string
}

// EndsWithVerification reports whether the bank goes on from m only once Facts.Verified holds.
func (m Mode) EndsWithVerification() bool { return m == Verify || m == FinalVerify }

// Trimmed returns t without the settings that its mode has no use for.
func (t Terms) Trimmed() Terms {
	if t.Mode == Normal || !t.Mode.Reached(Institutions) {
		t.Inquiring, t.Open = nil, nil
	}
	if t.Mode == Normal || !t.Mode.Reached(SameBank) {
		t.TransfersPerSecond = 0
	}
	t.Open = append([]string{}, slices.Compact(slices.Sorted(slices.Values(t.Open)))...)
	t.Inquiring = append([]string{}, slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(t.Inquiring))), t.SendsTo)...)
	return t
}

// Objections says why the bank may not go from t to next yet. It may always go back.
func (t Terms) Objections(next Terms, facts Facts) (found []*problem.Error) {
	object := func(code, detail string) { found = append(found, problem.New(problem.Conflict, code, detail)) }
	from, to := slices.Index(Steps, t.Mode), slices.Index(Steps, next.Mode)
	opened := slices.DeleteFunc(slices.Clone(next.Open), t.SendsTo)
	tooSoon := slices.DeleteFunc(slices.Clone(facts.Unsettled), func(bank string) bool { return t.SendsTo(bank) || !next.SendsTo(bank) })
	if to > from+1 {
		object("mode_out_of_order", fmt.Sprintf("After %s comes %s.", t.Mode, Steps[from+1]))
	}
	if to > from && t.Mode.EndsWithVerification() && !facts.Verified {
		object("not_verified", "The last verification must have begun in this mode, and ended with no finding.")
	}
	if len(opened) > 1 {
		object("mode_out_of_order", "Open one institution at a time.")
	}
	if len(tooSoon) > 0 {
		object("transfers_unsettled", "Old transfers come before new ones. List these banks in inquiring, and wait for their results: "+strings.Join(tooSoon, ", ")+".")
	}
	return found
}
