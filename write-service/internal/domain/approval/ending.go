package approval

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// A request can end with no checker: its maker withdraws it, or it lapses because it can no longer apply.

// Why a request lapses, beside the codes of the problems that would refuse the same request if it were made now.
const (
	MakerDisabled  = "maker_disabled"
	AccountClosed  = "account_closed"
	KeyEnrolled    = "key_enrolled"
	PhoneStolen    = "phone_stolen"              // a device that was asked for before its customer reported a theft
	ClaimClosed    = "claim_closed"              // a reversal whose claim was closed as unrecovered
	NoLongerProven = "no_longer_proven"          // a resolution that an upload asked for
	Contradicted   = "contradicted_by_statement" // a resolution that an upload has asked for the opposite of
)

var errNotMaker = problem.New(problem.Forbidden, "forbidden", "Only whoever made a request can withdraw it. An approver can reject it.")

// CheckWithdrawal accepts a maker's taking back of their own request. They may repeat it.
func (a Approval) CheckWithdrawal(by id.Operator) error {
	switch {
	case by != a.RequestedBy:
		return errNotMaker
	case a.Status != Pending && a.Status != Withdrawn:
		return ErrDecided
	}
	return nil
}

// Opposes reports whether two resolutions of one transfer cannot both be true.
func (r Request) Opposes(other Request) bool {
	return r.Outcome != other.Outcome || r.Attempt != other.Attempt
}

// refusalOf returns the answer to a verdict on a request that has ended. Approving one that
// has lapsed is told the cause, so the answer is the same whichever of the two came first.
func (a Approval) refusalOf(verdict Status) error {
	switch {
	case verdict != Approved, !a.DecidedBy.IsZero(), a.ObsoleteReason == "", a.ObsoleteReason == NoLongerProven:
		return ErrDecided
	case a.ObsoleteReason == AccountClosed:
		return ledger.ErrAccountInactive
	}
	return problem.New(problem.Conflict, a.ObsoleteReason, "The request can no longer apply, and is obsolete: "+a.ObsoleteReason+".")
}

// LapseRecords returns the audit records of a request's lapse: its own, and one for the timeline of its transfer if it has one.
func (a Approval) LapseRecords(origin audit.Origin, reason string) []audit.Event {
	details := map[string]any{"approval_id": a.ID, "obsolete_reason": reason}
	records := []audit.Event{origin.Does("approval.lapse", audit.On(a.ID)).Allowed(details)}
	if !a.Transfer.IsZero() {
		records = append(records, origin.Does("approval.lapse", audit.On(a.Transfer)).Allowed(details))
	}
	return records
}
