package console

import (
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var (
	unknownQueue   = transferQueue("unknown", staff.TransferFilter{Status: "UNKNOWN"})
	attentionQueue = transferQueue("attention", staff.TransferFilter{NeedsAttention: true})
)

func transferQueue(name string, filter staff.TransferFilter) listing {
	return listing{
		name: name, headings: []string{"transfer", "age", "status", "parties", "amount", "attention", "next_action"},
		fetch: func(v *visit, p part) ([]row, string, error) {
			found, next, err := v.search(filter, p)
			return rowsOf(found.Items, v.queuedTransferRow), next, err
		},
	}
}

func (v *visit) queuedTransferRow(t opsmodel.Transfer) row {
	return row{[]cell{
		transferLink(t.TransferID), v.since(t.CreatedAt), v.statusOf(t), v.partiesCell(t.TransferID), v.amount(t.Amount, t.Currency),
		plain(v.word("attention", t.Attention)), shortTime(t.NextActionAt),
	}, v.buttonsOf(t)}
}

var reviewQueue = listing{
	name: "reviews", statuses: []string{"pending", "approved", "rejected", "expired", anyStatus}, template: "reviews",
	more: func(v *visit) (any, error) {
		return v.batchTable(staff.BatchFilter{Status: staff.UnderReview}, rowsShown)
	},
	headings: []string{"transfer", "age", "status", "grade", "parties", "amount", "memo", "expires", "decided_by"},
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListReviews, staff.Status(p.status), p, v.tickableReviewRow)
	},
}

func (v *visit) reviewRow(r opsmodel.Review) (shown row) {
	status := v.pill("status", r.Status)
	if r.Shadow {
		status.Note = v.say("review.shadow")
	}
	shown.Cells = []cell{
		transferLink(r.TransferID), v.since(r.CreatedAt), status, userText(v.word("grade", r.Grade)).withNoteOf("rules", strings.Join(r.Rules, ", ")),
		v.partiesCell(r.TransferID), v.amount(r.Transfer.Amount, r.Transfer.Currency), v.maskable(r.Transfer.Memo),
		shortTime(r.ExpiresAt), userText(v.nameOf(r.DecidedBy)),
	}
	if r.Status == opsmodel.ReviewStatusPending {
		shown.Buttons = v.offer(r.ReviewID.String(), v.subjectOf(r.Transfer), approveReview, rejectReview)
	}
	return shown
}

var deadLetters = listing{
	name: "notifications", headings: []string{"transfer", "age", "kind", "parties", "amount", "tries", "last_error"}, actions: []action{resendAll},
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListNotifications, staff.StatusAndTransfer{Status: "dead"}, p, v.deadLetterRow)
	},
}

func (v *visit) deadLetterRow(n opsmodel.Notification) row {
	about, t := transferLink(n.TransferID), v.withParties(n.TransferID)
	var amount cell
	if !t.TransferID.IsZero() { // a leg of a back end's transaction has only its link
		amount = v.amount(t.Amount, t.Currency)
	}
	if !n.DeviceID.IsZero() {
		about = code("").withNoteOf("device", n.DeviceID.String())
	}
	if !n.BatchID.IsZero() {
		about = linkTo("batches", n.BatchID)
	}
	return row{
		[]cell{about, v.since(n.UpdatedAt), plain(v.word("notification", n.Kind)), v.partiesCell(n.TransferID), amount, count(n.Tries), code(n.LastError)},
		v.offer(n.NotificationID, "", resendOne),
	}
}
