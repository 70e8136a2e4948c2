package clearing

import (
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// longestRecallPause applies once the other bank has a recall. It has to ask its customer, which can take days.
const longestRecallPause = 6 * time.Hour

// ApplyRecallAnswer is the command that applies the answer to a recall. No answer moves
// money: only the return that follows an acceptance does.
type ApplyRecallAnswer struct {
	Network *routing.Network
	About   transfer.Transfer // as it was when the recall was sent
	Call    rail.CallRecord
}

// Need implements book.Command.
func (c *ApplyRecallAnswer) Need(needs *book.Needs) { book.Transfers.Need(needs, c.About.ID) }

// Decide implements book.Command.
func (c *ApplyRecallAnswer) Decide(b *book.Book) (Result, error) {
	origin, answer := audit.BySystem("agenda"), c.Call.Result()
	if answer.Kind != rail.NotSent || answer.IsUnsupported() { // a call that was only held back is made again, and needs no record
		b.Record(origin.Does("rail.recall", audit.On(c.About.ID)).Allowed(c.Call))
	}
	before, found := book.Transfers.Find(b, c.About.ID)
	if !found || !before.Recalling() || before.RecallID() != c.About.RecallID() {
		return Result{Transfer: before}, nil // this recall has ended meanwhile
	}
	return save(b, origin, before, evaluateRecall(c.Network.Inquiries, before, answer, b.Now)), nil
}

// evaluateRecall returns a transfer as the answer to its recall leaves it. Recalls are
// repeated with the same pauses and number of tries as inquiries.
func evaluateRecall(settings routing.Inquiries, t transfer.Transfer, answer rail.Outcome, now time.Time) transfer.Transfer {
	recall := &t.NetworkState.Recall
	mayHaveArrived := recall.Acknowledged || recall.Status == transfer.RecallUnknown
	switch {
	case answer.IsUnsupported() && mayHaveArrived: // it was sent before the route's connector was changed
		return t.Awaiting(nil, transfer.RecallUnanswered)
	case answer.IsUnsupported(), answer.Kind == rail.Rejected:
		recall.Status, recall.Code, t.UpdatedAt = transfer.RecallRefused, answer.Code, now
		return t.Awaiting(nil, "")
	case answer.Kind == rail.NotSent: // it uses up no try
	case recall.Acknowledged || answer.Kind == rail.Settled || answer.Acknowledged():
		recall.Status, recall.Acknowledged, recall.Sends = transfer.RecallRequested, true, recall.Sends+1
	default:
		recall.Status, recall.Sends = transfer.RecallUnknown, recall.Sends+1
	}
	if recall.Acknowledged {
		settings.LongestPause = longestRecallPause
	}
	waited := now.Sub(recall.StartedAt)
	next := now.Add(settings.Pause(waited))
	switch {
	case recall.Sends >= settings.Tries:
		return t.Awaiting(nil, transfer.RecallUnanswered)
	case !recall.Acknowledged && waited > settings.AlertAfter:
		return t.Awaiting(&next, transfer.RecallUnanswered)
	}
	return t.Awaiting(&next, "")
}
