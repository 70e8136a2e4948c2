package console

import (
	"slices"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
)

// section is something that is open about a transfer, such as a claim.
type section struct {
	Title   string
	Status  cell
	Buttons []button
	Table   table
}

type sentence struct{ Language, Text string }

func showTransfer(v *visit) error {
	reply, err := v.api.GetTransferWithResponse(v.ctx(), v.c.Params("id"))
	if err != nil {
		return err
	}
	t := *reply.JSON200
	timeline, err := v.api.GetTimelineWithResponse(v.ctx(), t.TransferID)
	if err != nil {
		return err
	}
	items, told := timeline.JSON200.Items, story{transfer: t}
	for _, item := range items {
		if item.Kind == "state" {
			told.changed, told.failedFirst = item.At, told.failedFirst || item.AdditionalProperties["status"] == "FAILED"
		}
	}
	sections, err := v.sectionsOf(&told, items)
	if err != nil {
		return err
	}
	page := struct {
		T         opsclient.Transfer
		Status    cell
		Sentences []sentence // in both languages, since the customer's may not be the agent's
		Buttons   []button
		Sections  []section
		Entries   table
		Calls     []call
		Events    []event
	}{
		T: t, Status: v.statusOf(t), Buttons: v.buttonsOf(t), Sections: sections,
		Entries: v.entriesOf(t), Calls: callsOf(items), Events: v.eventsOf(t, items),
	}
	for _, in := range []tongue{v.tongue, v.other()} {
		page.Sentences = append(page.Sentences, sentence{in.code(), told.tell(in)})
	}
	return v.render("transfer", "transfers", page)
}

// sibling returns the id of a transfer's review or claim, which differs only in its prefix.
func sibling[T id.Any](t opsclient.Transfer) string {
	parsed, _ := id.Parse[id.Transfer](t.TransferID)
	return T(parsed).String()
}

// sectionsOf also adds to the story what the customer should hear of them.
func (v *visit) sectionsOf(told *story, items []opsclient.TimelineItem) (sections []section, err error) {
	switch claim, err := v.api.GetClaimWithResponse(v.ctx(), sibling[id.Claim](told.transfer)); {
	case err == nil:
		told.claim, sections = *claim.JSON200, append(sections, v.claimSection(*claim.JSON200))
	case !isMissing(err):
		return nil, err
	}
	breaks, err := v.breaksAbout(told)
	if err != nil {
		return nil, err
	}
	open, err := v.openItemsAbout(told)
	if err != nil {
		return nil, err
	}
	requests, err := v.requestsAbout(items, told.claim.ApprovalID)
	return slices.DeleteFunc(append(sections, breaks, open, requests), func(s section) bool { return len(s.Table.Rows) == 0 }), err
}

// buttonsOf offers what a transfer's state allows.
func (v *visit) buttonsOf(t opsclient.Transfer) []button {
	var reviewing []button
	var possible []action
	var sent opsclient.Attempt // the latest that can have left the bank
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
			reviewing = v.offer(sibling[id.Review](t), v.subjectOf(t), approveReview, rejectReview)
		}
		awaitsRetry := t.Attention == "unreachable" || len(t.Attempts) > 0 && t.Attempts[len(t.Attempts)-1].Fate != ""
		if awaitsRetry || clock.Now().Before(given(t.ExecuteAt)) && len(t.Attempts) == 0 {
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
	case t.Rail == "internal" || t.Rail == "adjustment":
		possible = []action{requestReversal}
	}
	if t.Attention != "" && t.Status != "UNKNOWN" && t.Status != "RESERVED" {
		possible = append(possible, dismissAttention)
	}
	return append(reviewing, v.offer(t.TransferID, v.subjectOf(t), possible...)...)
}

func (v *visit) entriesOf(t opsclient.Transfer) table {
	return table{
		Name: "entries", Headings: []string{"time", "kind", "account", "debit", "credit", "balance_after", "sequence"},
		Rows: rowsOf(t.Entries, func(e opsclient.LedgerEntry) row {
			debit, credit := v.amount(e.Amount, t.Currency), cell{}
			if e.Direction == opsclient.DirectionCredit {
				debit, credit = credit, debit
			}
			account := accountLink(e.Account.AccountID).noting(e.Account.Name)
			account.Text = e.Account.AccountNumber
			return row{Cells: []cell{
				when(e.PostedAt), plain(v.word("posting", e.TransactionKind)), account,
				debit, credit, v.amount(e.BalanceAfter, t.Currency), count(e.SequenceNo),
			}}
		}),
	}
}
