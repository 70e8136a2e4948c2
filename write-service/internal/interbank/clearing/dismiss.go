package clearing

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

var errStillOpen = problem.New(problem.Conflict, "still_open", "A transfer stays in the queue until it has a result.")

// DismissAttention is the command by which an operator takes a finished transfer out of the
// operators' queue. It also gives up a recall that has had no answer. It moves no money: a
// return is still applied if one comes, and a statement still shows any difference.
type DismissAttention struct {
	Act audit.Act
	ID  id.Transfer
}

// Need implements book.Command.
func (c *DismissAttention) Need(needs *book.Needs) { book.Transfers.Need(needs, c.ID) }

// Decide implements book.Command.
func (c *DismissAttention) Decide(b *book.Book) (transfer.Transfer, error) {
	t, found := book.Transfers.Find(b, c.ID)
	switch {
	case !found:
		return t, problem.Missing("transfer")
	case t.Status().Open():
		return t, errStillOpen
	case t.Attention == transfer.RecallUnanswered:
		t.NetworkState.Recall.Status, t.NetworkState.Recall.Code, t.NextActionAt = transfer.RecallRefused, "given_up", nil
	}
	b.Record(c.Act.Allowed(map[string]transfer.Attention{"attention": t.Attention}))
	t.Attention = ""
	book.Transfers.Put(b, t)
	return t, nil
}
