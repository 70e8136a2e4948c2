package clearing

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

var errNotUnknown = problem.New(problem.Conflict, "not_unknown", "Only an UNKNOWN transfer, or a recall with no result, is asked about.")

// ResumeInquiries is the command by which an operator has the network asked at once about an
// UNKNOWN transfer or a recall, with the count of tries set back to zero. It moves no money itself.
type ResumeInquiries struct {
	Act audit.Act
	ID  id.Transfer
}

// Need implements book.Command.
func (c *ResumeInquiries) Need(needs *book.Needs) { book.Transfers.Need(needs, c.ID) }

// Decide implements book.Command.
func (c *ResumeInquiries) Decide(b *book.Book) (transfer.Transfer, error) {
	t, found := book.Transfers.Find(b, c.ID)
	if !found {
		return t, problem.Missing("transfer")
	}
	if t.Status() != transfer.Unknown && !t.Recalling() {
		return t, errNotUnknown
	}
	t.NetworkState.Inquiries, t.NetworkState.Recall.Sends = 0, 0
	t = t.Awaiting(&b.Now, "")
	book.Transfers.Put(b, t)
	b.Record(c.Act.Allowed(nil))
	return t, nil
}
