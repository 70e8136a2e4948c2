package interbank

import (
	"fmt"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Conclude is the command that takes in what a call showed. It judges the
// transfer as it stands under its lock, so of two answers that race, the second
// finds the attempt decided, and moves nothing.
type Conclude struct {
	Network *routing.Network
	Origin  audit.Origin
	About   transfer.Transfer // as read earlier; only what never changes is used
	Report  Report
	Trace   rail.Trace

	Transfer transfer.Transfer
	Flagged  bool           // it has just come to need an operator
	Order    *payment.Order // a new attempt, to be sent once this has committed
}

// needOutgoing adds every row that the end of a transfer to another bank touches.
func needOutgoing(needs *book.Needs, t transfer.Transfer) {
	payment.Need(needs, t)
	needs.AccountNumbers = append(needs.AccountNumbers, ledger.ClearingNumber(t.Currency))
}

// Need implements book.Command.
func (c *Conclude) Need(needs *book.Needs) { needOutgoing(needs, c.About) }

// Decide implements book.Command.
func (c *Conclude) Decide(b *book.Book) error {
	before, found := b.Transfers.Get(c.About.ID)
	if !found {
		return fmt.Errorf("the ledger has no transfer %s", c.About.ID)
	}
	c.Transfer, c.Order, c.Flagged = before, nil, false
	if attempts := before.Network.Attempts; len(attempts) < c.Report.Attempt || !attempts[c.Report.Attempt-1].SendBy.Equal(c.Report.SendBy) {
		c.record(b) // of an attempt that has made way for another, about which it says nothing
		return nil
	}
	if !b.Terms.Hears(before.Destination.BankCode) {
		return problem.ErrRecovering // an inquiry will find it out again
	}
	c.Report.closed = !b.Terms.Sends(before.Destination.BankCode)
	after, err := judge(c.Network, before, c.Report, b.Now)
	if err != nil {
		return err
	}
	if c.Transfer, err = payment.EndHold(b, before, after); err != nil {
		return err
	}
	if after.Reference() != before.Reference() {
		c.Order = payment.OrderOf(b, after)
	}
	b.Transfers.Put(c.Transfer)
	c.record(b)
	c.Flagged = alert(b, c.Origin, before, after)
	return nil
}

func (c *Conclude) record(b *book.Book) {
	if !c.Report.isInquiry() || c.Report.Outcome.Kind != rail.NotSent {
		b.Record(c.Origin.Does("rail."+c.Trace.Call, audit.On(c.About.ID)).Allowed(c.Trace))
	}
}

// alert records that a transfer has just come to need an operator, if it has.
func alert(b *book.Book, origin audit.Origin, before, after transfer.Transfer) bool {
	if after.Attention == "" || after.Attention == before.Attention {
		return false
	}
	b.Record(origin.Does("rail.alert", audit.On(after.ID)).Allowed(map[string]transfer.Attention{"attention": after.Attention}))
	return true
}
