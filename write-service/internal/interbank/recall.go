package interbank

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// The other bank has to ask its customer, which can take days.
const longestRecallPause = 6 * time.Hour

// Recall asks another bank for a POSTED transfer's money, and commits the answer.
// Asking again under the same id is safe, so that is also how it is followed up.
// No answer moves money: only the return that follows an acceptance does.
func (c *Courier) Recall(ctx context.Context, t transfer.Transfer) error {
	heard := &HearRecall{Network: c.Network, About: t, Trace: c.Gateway.Recall(ctx, t, c.BankCode)}
	ctx, cancel := context.WithTimeout(ctx, recordBudget)
	defer cancel()
	err := c.Committer.Do(ctx, heard)
	if err == nil && heard.Flagged {
		c.Log.ErrorContext(ctx, "a transfer needs an operator", "transfer_id", t.ID, "attention", transfer.RecallUnanswered)
	}
	return err
}

// HearRecall is the command that takes in the answer to a recall.
type HearRecall struct {
	Network *routing.Network
	About   transfer.Transfer // as it was when the recall was sent
	Trace   rail.Trace

	Flagged bool
}

// Need implements book.Command.
func (c *HearRecall) Need(needs *book.Needs) { needs.Transfers = append(needs.Transfers, c.About.ID) }

// Decide implements book.Command.
func (c *HearRecall) Decide(b *book.Book) error {
	c.Flagged = false
	origin := audit.BySystem("agenda")
	if c.Trace.Outcome != rail.NotSent {
		b.Record(origin.Does("rail.recall", audit.On(c.About.ID)).Allowed(c.Trace))
	}
	before, _ := b.Transfers.Get(c.About.ID)
	if before.Recalling() && before.RecallID() == c.About.RecallID() {
		after := judgeRecall(c.Network.Inquiries, before, c.Trace.Result(), b.Now)
		b.Transfers.Put(after)
		c.Flagged = alert(b, origin, before, after)
	}
	return nil
}

func judgeRecall(budget routing.Inquiries, t transfer.Transfer, answer rail.Outcome, now time.Time) transfer.Transfer {
	recall := &t.Network.Recall
	switch {
	case answer.Kind == rail.Rejected:
		recall.Status, recall.Code, t.UpdatedAt = transfer.RecallRefused, answer.Code, now
		return t.Awaiting(nil, "")
	case answer.Kind == rail.NotSent:
	case recall.Seen || answer.Kind == rail.Settled || answer.Acknowledged():
		recall.Status, recall.Seen, recall.Sends = transfer.RecallRequested, true, recall.Sends+1
	default:
		recall.Status, recall.Sends = transfer.RecallUnknown, recall.Sends+1
	}
	if recall.Seen {
		budget.LongestPause = longestRecallPause
	}
	waited := now.Sub(recall.StartedAt)
	next := now.Add(budget.Pause(waited))
	switch {
	case recall.Sends >= budget.Tries:
		return t.Awaiting(nil, transfer.RecallUnanswered)
	case !recall.Seen && waited > budget.AlertAfter:
		return t.Awaiting(&next, transfer.RecallUnanswered)
	}
	return t.Awaiting(&next, "")
}
