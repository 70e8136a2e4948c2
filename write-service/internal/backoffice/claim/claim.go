// Package claim follows a customer's word that they sent money by mistake. The
// money is the recipient's until they or their bank give it up, so the verdict
// comes from outside. A claim moves no money: winning requests a reversal.
package claim

import (
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

const maxEvidence = 20

var (
	errNotClaimable    = problem.New(problem.Conflict, "not_claimable", "Only a POSTED transfer can be claimed, by the owner of the account that it left.")
	errClaimed         = problem.New(problem.Conflict, "already_claimed", "The transfer has a claim with another reason, which stays as it was.")
	errDecided         = problem.New(problem.Conflict, "already_decided", "The claim has a verdict.")
	errClosed          = problem.New(problem.Conflict, "already_decided", "The claim has been closed.")
	errNoEvidence      = problem.New(problem.Conflict, "evidence_required", "A claim needs evidence before it can have a verdict.")
	errTooMuchEvidence = problem.New(problem.Conflict, "too_much_evidence", fmt.Sprintf("A claim holds %d pieces of evidence at most.", maxEvidence))
)

// Status is where a claim stands.
type Status string

// The statuses.
const (
	Open            Status = "open"
	AwaitingVerdict Status = "awaiting_verdict" // it has evidence, and the recipient can see it
	Won             Status = "won"
	Lost            Status = "lost"
	Obsolete        Status = "obsolete" // it has no verdict, and none could change anything
)

// Statuses lists them all.
var Statuses = []Status{Open, AwaitingVerdict, Won, Lost, Obsolete}

// Source is who gave a verdict.
type Source string

// The sources.
const (
	Recipient Source = "recipient"
	Bank      Source = "bank" // the recipient's
)

// Evidence is something that an operator has found.
type Evidence struct {
	At       time.Time   `json:"at"`
	Operator id.Operator `json:"operator_id"`
	Note     string      `json:"note"`
}

// Claim is about one transfer. The two ids differ only in their prefix, so
// whatever is recorded about a claim is in its transfer's timeline.
type Claim struct {
	ID        id.Claim
	Claimant  id.Customer
	Recipient id.Customer // zero at another bank
	Reason    string

	Status    Status
	Evidence  []Evidence
	DecidedBy Source
	Approval  id.Approval // the reversal that winning led to
	CreatedAt time.Time
	UpdatedAt time.Time

	ObsoleteReason string
	repayment      Repayment // as it is stored; see Case.Repayment
}

func claimable(t transfer.Transfer, by id.Customer) error {
	if t.Status() != transfer.Posted || by != t.Payer() {
		return errNotClaimable
	}
	return nil
}

// SeenBy reports whether a customer may know of c. Nobody is bothered with a
// claim that no operator has looked into.
func (c Claim) SeenBy(customer id.Customer) bool {
	return customer == c.Claimant || customer == c.Recipient && len(c.Evidence) > 0
}

// With returns c with more evidence. Repeating the latest changes nothing.
func (c Claim) With(e Evidence) (Claim, error) {
	switch last := len(c.Evidence) - 1; {
	case last >= 0 && typed.Normal(c.Evidence[last].Note) == e.Note && c.Evidence[last].Operator == e.Operator:
		return c, nil
	case c.DecidedBy != "":
		return c, errDecided
	case c.Status == Obsolete:
		return c, errClosed
	case len(c.Evidence) >= maxEvidence:
		return c, errTooMuchEvidence
	}
	c.Evidence, c.Status = append(slices.Clip(c.Evidence), e), AwaitingVerdict
	return c, nil
}

// hasNote reports whether a note is among the evidence, however it was written.
func (c Claim) hasNote(note string) bool {
	return slices.ContainsFunc(c.Evidence, func(e Evidence) bool { return typed.Normal(e.Note) == note })
}

// Decide returns c with a verdict, Won or Lost. Repeating it changes nothing.
func (c Claim) Decide(verdict Status, by Source) (Claim, error) {
	switch c.Status {
	case verdict:
		return c, nil
	case Open:
		return c, errNoEvidence
	case Obsolete:
		return c, errClosed
	case AwaitingVerdict:
		c.Status, c.DecidedBy = verdict, by
		return c, nil
	default:
		return c, errDecided
	}
}
