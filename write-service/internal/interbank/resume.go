package interbank

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var errNotUnknown = problem.New(problem.Conflict, "not_unknown", "Only an UNKNOWN transfer, or a recall with no result, is asked about.")

// ResumeInquiries is the command by which an operator has an UNKNOWN transfer, or a
// recall, asked about now, with a whole budget of tries. It moves no money itself.
type ResumeInquiries struct {
	Act audit.Act
	ID  id.Transfer

	Transfer transfer.Transfer
}

// Need implements book.Command.
func (c *ResumeInquiries) Need(needs *book.Needs) { needs.Transfers = append(needs.Transfers, c.ID) }

// Decide implements book.Command.
func (c *ResumeInquiries) Decide(b *book.Book) error {
	t, found := b.Transfers.Get(c.ID)
	if !found {
		return problem.Missing("transfer")
	}
	if t.Status() != transfer.Unknown && !t.Recalling() {
		return errNotUnknown
	}
	t.Network.Inquiries, t.Network.Recall.Sends = 0, 0
	c.Transfer = t.Awaiting(&b.Now, "")
	b.Transfers.Put(c.Transfer)
	b.Record(c.Act.Allowed(nil))
	return nil
}
