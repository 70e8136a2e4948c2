package clearing

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// Evidence points to the row of a statement that proves a payment. The audit trail keeps it.
type Evidence struct {
	Route     string       `json:"route"`
	Reference string       `json:"reference"`
	Statement id.Statement `json:"statement_id"`
	Row       int          `json:"row"`
}

// SettleByStatement is the command that takes a fetched statement as proof that an attempt
// settled. If an inquiry has given the attempt a result meanwhile, it changes nothing, and
// reconciliation turns any disagreement into a break.
type SettleByStatement struct {
	Network  *routing.Network
	Origin   audit.Origin
	About    transfer.Transfer // as read earlier; only the fields that never change are used
	Evidence Evidence
}

// Need implements book.Command.
func (c *SettleByStatement) Need(needs *book.Needs) { needToEndHold(needs, c.About) }

// Decide implements book.Command.
func (c *SettleByStatement) Decide(b *book.Book) (transfer.Transfer, error) {
	before := book.Transfers.Get(b, c.About.ID)
	number := transfer.ParseReference(c.Evidence.Reference).Attempt
	if !before.Status().Holds() || number > len(before.NetworkState.Attempts) || before.Attempt(number).Result != transfer.Undecided {
		return before, nil
	}
	after, err := evaluate(c.Network, before, settledReport(number), b.Now)
	if err != nil {
		return before, err
	}
	after.Steps[len(after.Steps)-1].Reason = "statement"
	if after, err = payment.EndHold(b, before, after); err != nil {
		return before, err
	}
	book.Transfers.Put(b, after)
	b.Record(c.Origin.Does("rail.statement", audit.On(after.ID)).Allowed(c.Evidence))
	return after, nil
}

// NoteUnprovenDebit is the command that notes a debit on a statement which falls short of proving
// that an attempt paid. It is still a sign of payment, so "not found" cannot release the hold after it.
// If the attempt had been found not to have paid and the money is still held, nothing more is sent.
type NoteUnprovenDebit transfer.Reference

// Need implements book.Command.
func (c NoteUnprovenDebit) Need(needs *book.Needs) { book.Transfers.Need(needs, c.Transfer) }

// Decide implements book.Command.
func (c NoteUnprovenDebit) Decide(b *book.Book) (transfer.Transfer, error) {
	before, found := book.Transfers.Find(b, c.Transfer)
	if !found || c.Attempt > len(before.NetworkState.Attempts) {
		return before, nil
	}
	t := before
	switch attempt := t.Attempt(c.Attempt); {
	case attempt.Result == transfer.Undecided:
		attempt.SeenByNetwork = true
		t = t.WithAttempt(c.Attempt, attempt)
		book.Transfers.Put(b, t)
	case attempt.Result.MovedNoMoney() && t.Status().Holds() && !t.Attention.Disputed():
		t = t.Awaiting(t.NextActionAt, transfer.Contradicted)
		save(b, audit.BySystem("reconcile"), before, t)
	}
	return t, nil
}
