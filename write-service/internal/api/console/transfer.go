package console

import (
	"slices"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// section is something that is open about a transfer, such as a claim.
type section struct {
	Title   string
	Status  cell
	Buttons []button
	Table   table
}

func showTransfer(v *visit) error {
	wanted := httpapi.PathID[id.Transfer](v.c, "id")
	t, err := ask(v, staff.GetTransfer, wanted)
	if problem.IsMissing(err) {
		return showTransactionShownAs(v, wanted)
	}
	if err != nil {
		return err
	}
	v.parties.Transfers = map[id.Transfer]opsmodel.Transfer{t.TransferID: t}
	items, err := v.timelineOf(t.TransferID)
	if err != nil {
		return err
	}
	sections, err := v.sectionsOf(t, items)
	if err != nil {
		return err
	}
	page := struct {
		T        opsmodel.Transfer
		Status   cell
		Tellings []telling
		Buttons  []button
		Sections []section
		Entries  table
		Calls    []call
		Events   []event
	}{
		T: t, Status: v.statusOf(t), Tellings: v.tellings(t.Tell), Buttons: v.buttonsOf(t), Sections: sections,
		Entries: v.entriesOf(t), Calls: callsOf(items), Events: v.eventsOf(t.Currency, items),
	}
	return v.render("transfer", "transfers", page)
}

// sectionsOf returns a transfer's claim, breaks, open items and requests.
func (v *visit) sectionsOf(t opsmodel.Transfer, items []opsmodel.TimelineItem) (sections []section, err error) {
	// The id of a transfer's claim, like that of its review, differs from the transfer's only in its prefix.
	claim, err := ask(v, staff.GetClaim, id.Claim(t.TransferID))
	switch {
	case err == nil:
		sections = append(sections, v.claimSection(claim))
	case !problem.IsMissing(err):
		return nil, err
	}
	sections = append(sections, v.sendBackSection(t.SendBacks, t.Currency))
	breaks, err := v.breaksAbout(t.TransferID)
	if err != nil {
		return nil, err
	}
	open, err := v.openItemsAbout(t.TransferID)
	if err != nil {
		return nil, err
	}
	requests, err := v.requestsAbout(items, claim.ApprovalID)
	return slices.DeleteFunc(append(sections, breaks, open, requests), func(s section) bool { return len(s.Table.Rows) == 0 }), err
}

// buttonsOf offers what a transfer's state allows.
func (v *visit) buttonsOf(t opsmodel.Transfer) []button {
	var reviewing []button
	var possible []action
	var sent opsmodel.Attempt // the latest that can have left the bank
	for _, attempt := range t.Attempts {
		if attempt.Fate != "never_sent" {
			sent = attempt
		}
	}
	switch {
	case t.Status == "RESERVED" && (t.Attention == "contradicted" || t.Attention == "return_refused"):
		possible = []action{forceResult}
	case t.Status == "RECEIVED" || t.Status == "RESERVED":
		if t.Status == "RECEIVED" {
			reviewing = v.offer(id.Review(t.TransferID).String(), v.subjectOf(t), approveReview, rejectReview)
		}
		awaitsRetry := t.Attention == "unreachable" || len(t.Attempts) > 0 && t.Attempts[len(t.Attempts)-1].Fate != ""
		if awaitsRetry || clock.Now().Before(t.ExecuteAt) && len(t.Attempts) == 0 {
			possible = []action{cancelTransfer}
		}
	case t.Status == "UNKNOWN":
		possible = []action{resumeInquiries, forceResult}
	case t.Status == "FAILED" && sent.Reference != "" && sent != t.Attempts[0] && t.Attempts[0].Fate != "never_sent":
		possible = []action{forcePaidOnRoute}
	case t.Status == "FAILED" && sent.Reference != "" && sent.Fate != "returned":
		possible = []action{forcePaid}
	case t.Status != "POSTED":
	case t.RecallStatus == "requested" || t.RecallStatus == "unknown":
		possible = []action{resumeInquiries, forceReturned}
	case t.Rail == "interbank":
		possible = []action{requestRecall, forceReturned}
	case t.Rail == "send_back":
		possible = []action{forceReturned}
	case t.Rail == "incoming" && !mayHaveGoneBack(t.SendBacks):
		possible = []action{sendCreditBack}
	case t.Rail == "internal" || t.Rail == "adjustment":
		possible = []action{requestReversal}
	}
	if t.Attention != "" && t.Status != "UNKNOWN" && t.Status != "RESERVED" {
		possible = append(possible, dismissAttention)
	}
	return append(reviewing, v.offer(t.TransferID.String(), v.subjectOf(t), possible...)...)
}

func (v *visit) entriesOf(t opsmodel.Transfer) table {
	return table{
		Name: "entries", Headings: []string{"time", "kind", "account", "debit", "credit", "balance_after", "sequence"},
		Rows: rowsOf(t.Entries, func(e opsmodel.LedgerEntry) row {
			debit, credit := v.amount(e.Amount, t.Currency), cell{}
			if e.Direction == opsmodel.DirectionCredit {
				debit, credit = credit, debit
			}
			account := accountLink(e.Account.AccountID).withNote(e.Account.Name)
			account.Text, account.Class = e.Account.AccountNumber, "party"
			return row{Cells: []cell{
				when(e.PostedAt), plain(v.word("posting", e.TransactionKind)), account,
				debit, credit, v.amount(e.BalanceAfter, t.Currency), count(e.SequenceNo),
			}}
		}),
	}
}
