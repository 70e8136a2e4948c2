package interbank

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var errStillOpen = problem.New(problem.Conflict, "still_open", "A transfer stays in the queue until it has a result.")

// Dismiss is the command by which an operator takes a finished transfer out of
// their queue, and gives up a recall that has no answer. It moves no money: a
// return is still taken if it comes, and a statement still shows any difference.
type Dismiss struct {
	Act audit.Act
	ID  id.Transfer

	Transfer transfer.Transfer
}

// Need implements book.Command.
func (c *Dismiss) Need(needs *book.Needs) { needs.Transfers = append(needs.Transfers, c.ID) }

// Decide implements book.Command.
func (c *Dismiss) Decide(b *book.Book) error {
	t, found := b.Transfers.Get(c.ID)
	switch {
	case !found:
		return problem.Missing("transfer")
	case t.Status().Open():
		return errStillOpen
	case t.Attention == transfer.RecallUnanswered:
		t.Network.Recall.Status, t.Network.Recall.Code, t.NextActionAt = transfer.RecallRefused, "given_up", nil
	}
	b.Record(c.Act.Allowed(map[string]transfer.Attention{"attention": t.Attention}))
	t.Attention = ""
	c.Transfer = t
	b.Transfers.Put(t)
	return nil
}
