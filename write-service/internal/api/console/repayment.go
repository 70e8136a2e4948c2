package console

import (
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var (
	askAgain   = action{name: "ask_again", tone: "primary", fields: []field{{Name: "reason"}}, command: runs(staff.RequestReversal, readReversal, nil)}
	closeClaim = action{name: "close_claim", tone: "danger", fields: []field{{Name: "note"}}, command: runs(staff.CloseClaim, readEvidence, nil)}
)

// claimStatus never shows a claim as only won, which would look as if its money were back.
func (t locale) claimStatus(c opsmodel.Claim) cell {
	status := t.pill("claim", c.Status).withNote(t.word("decided_by", c.DecidedBy) + t.word("obsolete", c.ObsoleteReason))
	switch c.Repayment {
	case "outstanding":
		status.Tone, status.Note = "wait", t.word("obstacle", c.Obstacle)
	case "unrecovered":
		status.Tone, status.Note = "bad", ""
	}
	if c.Repayment != "" {
		status.Text = t.word("claim", c.Repayment)
	}
	return status
}

// waysOn offers what can be done about a claim that is won and not repaid.
func (v *visit) waysOn(c opsmodel.Claim) []button {
	var again []action
	switch c.Obstacle {
	case "", "recall_requested":
		return nil
	case "recall_unanswered":
		again = []action{resumeInquiries}
	case "reversal_rejected", "reversal_withdrawn", "reversal_obsolete", "recall_refused":
		again = []action{askAgain}
	}
	subject := v.subjectOf(c.Transfer)
	return append(v.offer(c.TransferID.String(), subject, again...), v.offer(c.ClaimID.String(), subject, closeClaim)...)
}
