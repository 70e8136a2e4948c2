package console

import (
	"cmp"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var (
	approveBatch = action{name: "pass_batch", tone: "primary", command: runs(staff.ApproveBatch, nil, nil)}
	rejectBatch  = action{name: "fail_batch", tone: "danger", command: runs(staff.RejectBatch, nil, nil)}
	cancelBatch  = action{name: "cancel_batch", tone: "danger", command: runs(staff.CancelBatch, nil, nil)}
)

var batchHeadings = []string{"batch", "created", "status", "source", "amount", "batch_results"}

var batchList = listing{
	name: "batches", statuses: []string{anyStatus, string(staff.UnderReview)}, group: "batch_status", headings: batchHeadings,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListBatches, staff.BatchFilter{Status: staff.Status(p.status)}, p, v.batchRow)
	},
}

// batchTable has the newest batches that pass a filter.
func (v *visit) batchTable(filter staff.BatchFilter, limit int) (table, error) {
	rows, _, err := fetchRows(v, staff.ListBatches, filter, part{limit: limit}, v.batchRow)
	return table{Name: "batches", Headings: batchHeadings, Rows: rows}, err
}

// batchRow has no buttons, so that nobody decides a batch without having its lines before them.
func (v *visit) batchRow(b opsmodel.Batch) row {
	return row{Cells: []cell{
		linkTo("batches", b.BatchID), when(b.CreatedAt), v.batchStatus(b), v.partyCell(v.holderOf(b.SourceAccountID)),
		v.amount(b.Total, b.Currency), plain(v.batchResults(b)),
	}}
}

func (t locale) batchStatus(b opsmodel.Batch) cell {
	status := t.pill("batch_status", b.Status)
	switch {
	case b.Review == "pending":
		status = t.pill("batch_status", staff.UnderReview)
	case b.Status != "done":
	case b.Failed == 0:
		status.Tone = "good"
	case b.Posted == 0:
		status.Tone = "bad"
	}
	return status.withNote(t.word("reason", b.Reason))
}

func (t locale) batchResults(b opsmodel.Batch) string {
	return t.say("batch.results", grouped(b.Lines), grouped(b.Posted), grouped(b.Failed), grouped(b.Open))
}

// batchStory says in a sentence where a batch's money is.
func (t locale) batchStory(b opsmodel.Batch) string {
	switch {
	case b.Review == "pending":
		return t.say("batch.story.review", t.money(b.Held, b.Currency), moment(b.ExpiresAt))
	case b.Reason != "":
		return t.say("batch.story.stopped", t.word("reason", b.Reason))
	case b.Held > 0:
		return t.say("batch.story.starting", t.money(b.Held, b.Currency))
	case b.Open > 0:
		return t.say("batch.story.network")
	case b.Failed > 0:
		return t.say("batch.story.some_failed")
	}
	return t.say("batch.story.paid")
}

// batchLines lists the lines of one batch.
func batchLines(b opsmodel.Batch) listing {
	return listing{
		name: "batch-lines", statuses: []string{anyStatus, "FAILED", "open", "POSTED"},
		headings: []string{"batch_line", "destination", "amount", "memo", "status", "transfer"},
		fetch: func(v *visit, p part) ([]row, string, error) {
			return fetchRows(v, staff.ListBatchItems, staff.BatchItemFilter{Batch: b.BatchID, Status: staff.Status(p.status)}, p, func(item opsmodel.BatchItem) row {
				return row{Cells: []cell{
					count(item.Line), v.partyCell(item.To), v.amount(item.Amount, b.Currency), v.maskable(item.Memo),
					v.pill("status", item.Status).withNote(v.word("reason", item.Reason)), transferLink(item.TransferID),
				}}
			})
		},
	}
}

func showBatch(v *visit) error {
	b, err := ask(v, staff.GetBatch, httpapi.PathID[id.Batch](v.c, "id"))
	if err != nil {
		return err
	}
	lines, linesErr := batchLines(b).page(v)
	timeline, timelineErr := ask(v, staff.GetBatchTimeline, b.BatchID)
	items, itemsErr := plainItems(timeline)
	if err := cmp.Or(linesErr, timelineErr, itemsErr); err != nil {
		return err
	}
	from := v.holderOf(b.SourceAccountID)
	var possible []action
	switch {
	case b.Review == "pending":
		possible = []action{approveBatch, rejectBatch}
	case b.Open > 0 && b.Reason == "":
		possible = []action{cancelBatch}
	}
	lines.Buttons = v.offer(b.BatchID.String(), v.money(b.Total, b.Currency)+"\n"+v.partyText(from)+"\n"+v.batchResults(b), possible...)
	lines.More = struct {
		B                     opsmodel.Batch
		Status, From, Sender  cell
		Story, Results, Rules string
		Events                []event
	}{
		b, v.batchStatus(b), v.partyCell(from), linkTo("customers", b.CustomerID),
		v.batchStory(b), v.batchResults(b), strings.Join(b.Rules, ", "), v.eventsOf(b.Currency, items),
	}
	return v.render("batch", "batches", lines)
}
