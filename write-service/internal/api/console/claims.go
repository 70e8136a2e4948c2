package console

import (
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// claimsToDo are the lists that make up the queue, in the order in which it shows them.
var claimsToDo = []staff.ClaimFilter{{Status: "open"}, {Status: "awaiting_verdict"}, {Repayment: "outstanding"}}

var claimQueue = listing{
	name: "claims", statuses: []string{"waiting", "outstanding", "won", "lost", "obsolete", anyStatus}, group: "claim",
	headings: []string{"transfer", "age", "status", "parties", "amount", "reason", "evidence"},
	fetch: func(v *visit, p part) ([]row, string, error) {
		lists := []staff.ClaimFilter{{Status: staff.Status(p.status)}}
		switch p.status {
		case "waiting":
			lists = claimsToDo
		case "outstanding":
			lists = []staff.ClaimFilter{{Repayment: p.status}}
		}
		// A cursor starts with a dot for each list that has ended.
		cursor := strings.TrimLeft(p.cursor, ".")
		ended := min(len(p.cursor)-len(cursor), len(lists)-1)
		p.cursor = cursor
		rows, next, err := fetchRows(v, staff.ListClaims, lists[ended], p, v.claimRow)
		if next == "" {
			if ended++; ended == len(lists) {
				return rows, "", err
			}
		}
		return rows, strings.Repeat(".", ended) + next, err
	},
}

func (v *visit) claimRow(c opsmodel.Claim) row {
	return row{[]cell{
		transferLink(c.TransferID), v.since(c.CreatedAt), v.claimStatus(c),
		v.partiesCell(c.TransferID), v.amount(c.Transfer.Amount, c.Transfer.Currency), v.textOrHidden(c.Reason), count(len(c.Evidence)),
	}, v.claimButtons(c)}
}

// textOrHidden shows free text, or says that it was left out because the reader sees masked values.
func (t locale) textOrHidden(text string) cell {
	if text == "" {
		return cell{Note: t.say("claim.hidden")}
	}
	return userText(text)
}

func (v *visit) claimButtons(c opsmodel.Claim) []button {
	var possible []action
	switch c.Status {
	case opsmodel.ClaimStatusOpen:
		possible = []action{attachEvidence}
	case opsmodel.ClaimStatusAwaitingVerdict:
		possible = []action{attachEvidence, recordVerdict}
	default:
		return v.waysOn(c)
	}
	return v.offer(c.ClaimID.String(), v.subjectOf(c.Transfer), possible...)
}

// claimSection is a claim on its transfer's page.
func (v *visit) claimSection(c opsmodel.Claim) section {
	rows := []row{{Cells: []cell{when(c.CreatedAt), plain(v.say("actor.customer")), v.textOrHidden(c.Reason)}}}
	rows = append(rows, rowsOf(c.Evidence, func(e opsmodel.Evidence) row {
		return row{Cells: []cell{when(e.At), userText(v.nameOf(e.OperatorID)), v.textOrHidden(e.Note)}}
	})...)
	return section{
		Title: v.say("title.claims"), Status: v.claimStatus(c), Buttons: v.claimButtons(c),
		Table: table{Name: "claim", Headings: []string{"time", "author", "note"}, Rows: rows},
	}
}

var (
	attachEvidence = action{name: "attach_evidence", fields: []field{{Name: "note"}}, command: runs(staff.AttachEvidence, readEvidence, nil)}
	recordVerdict  = action{
		name: "record_verdict", tone: "primary",
		fields:  []field{{Name: "verdict", Choices: []string{"won", "lost"}}, {Name: "decided_by", Choices: []string{"recipient", "bank"}}, {Name: "note"}},
		command: runs(staff.RecordVerdict, readVerdict, tellVerdict),
	}
)

func readEvidence(v *visit, r *staff.Request[opsmodel.Note]) error {
	r.Body = opsmodel.Note{Note: v.field("note")}
	return nil
}

func readVerdict(v *visit, r *staff.Request[opsmodel.Verdict]) error {
	r.Body = opsmodel.Verdict{
		Verdict: opsmodel.VerdictVerdict(v.field("verdict")), DecidedBy: opsmodel.VerdictDecidedBy(v.field("decided_by")), Note: v.field("note"),
	}
	return nil
}

func tellVerdict(_ *visit, decided opsmodel.Claim) receipt {
	if decided.ApprovalID.IsZero() {
		return receipt{}
	}
	return receipt{Action: "claim_won"}
}
