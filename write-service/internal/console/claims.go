package console

import (
	"cmp"
	"strings"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

const undecided = "undecided"

var claimQueue = listing{
	name: "claims", statuses: []string{undecided, "won", "lost", anyStatus}, group: "claim",
	headings: []string{"transfer", "age", "status", "destination", "amount", "reason", "evidence"},
	fetch: func(v *visit, p part) ([]row, *string, error) {
		if p.status != undecided {
			return v.claims(p)
		}
		// Two of the API's lists, one after the other. A cursor in the second starts with a dot.
		if rest, second := strings.CutPrefix(given(p.cursor), "."); second {
			rows, next, err := v.claims(part{"awaiting_verdict", optional[string](rest), p.limit})
			if next != nil {
				next = new("." + *next)
			}
			return rows, next, err
		}
		rows, next, err := v.claims(part{"open", p.cursor, p.limit})
		return rows, cmp.Or(next, new(".")), err
	},
}

func (v *visit) claims(p part) ([]row, *string, error) {
	reply, err := v.api.ListClaimsWithResponse(v.ctx(), &opsclient.ListClaimsParams{
		Status: optional[opsclient.ClaimStatus](p.status), Cursor: p.cursor, Limit: p.limit,
	})
	if err != nil {
		return nil, nil, err
	}
	return rowsOf(reply.JSON200.Items, func(c opsclient.Claim) row {
		return row{[]cell{
			transferLink(c.TransferID), v.since(c.CreatedAt), v.pill("claim", c.Status).noting(v.word("decided_by", c.DecidedBy)),
			destinationOf(c.Transfer), v.amount(c.Transfer.Amount, c.Transfer.Currency), v.private(c.Reason), count(len(c.Evidence)),
		}, v.claimButtons(c)}
	}), reply.JSON200.NextCursor, nil
}

// private is free text that the API leaves out for those who see masked values.
func (t tongue) private(text string) cell {
	if text == "" {
		return cell{Note: t.say("claim.hidden")}
	}
	return typed(text)
}

func (v *visit) claimButtons(c opsclient.Claim) []button {
	var possible []action
	switch c.Status {
	case opsclient.ClaimStatusOpen:
		possible = []action{attachEvidence}
	case opsclient.ClaimStatusAwaitingVerdict:
		possible = []action{attachEvidence, recordVerdict}
	default:
	}
	return v.offer(c.ClaimID, v.subjectOf(c.Transfer), possible...)
}

// claimSection is a claim on its transfer's page.
func (v *visit) claimSection(c opsclient.Claim) section {
	rows := []row{{Cells: []cell{when(c.CreatedAt), plain(v.say("actor.customer")), v.private(c.Reason)}}}
	rows = append(rows, rowsOf(c.Evidence, func(e opsclient.Evidence) row {
		return row{Cells: []cell{when(e.At), plain(v.nameOf(e.OperatorID)), v.private(e.Note)}}
	})...)
	return section{
		Title: v.say("title.claims"), Status: v.pill("claim", c.Status).noting(v.word("decided_by", c.DecidedBy)), Buttons: v.claimButtons(c),
		Table: table{Name: "claim", Headings: []string{"time", "author", "note"}, Rows: rows},
	}
}

var (
	attachEvidence = action{
		name: "attach_evidence", role: operator.Acting, fields: []field{{Name: "note"}},
		call: func(v *visit, id string) (receipt, error) {
			return done(v.api.AttachEvidenceWithResponse(v.ctx(), id, opsclient.Note{Note: v.field("note")}))
		},
	}
	recordVerdict = action{
		name: "record_verdict", role: operator.Acting, tone: "primary",
		fields: []field{{Name: "verdict", Choices: []string{"won", "lost"}}, {Name: "decided_by", Choices: []string{"recipient", "bank"}}, {Name: "note"}},
		call: func(v *visit, id string) (receipt, error) {
			reply, err := v.api.RecordVerdictWithResponse(v.ctx(), id, opsclient.Verdict{
				Verdict: opsclient.VerdictVerdict(v.field("verdict")), DecidedBy: opsclient.VerdictDecidedBy(v.field("decided_by")), Note: v.field("note"),
			})
			if err == nil && reply.JSON200.ApprovalID != "" {
				return receipt{Action: "claim_won"}, nil
			}
			return receipt{}, err
		},
	}
)
