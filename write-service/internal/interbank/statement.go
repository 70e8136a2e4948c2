package interbank

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Booking is the line of a statement that has an attempt's reference, amount and currency.
type Booking struct {
	Route     string       `json:"route"`
	Reference string       `json:"reference"`
	Statement id.Statement `json:"statement_id"`
	Row       int          `json:"row"`
}

// SettleByStatement is the command that takes a gateway's statement as proof that an attempt
// settled. It judges the transfer under its lock. If an inquiry has decided the
// attempt meanwhile it changes nothing, and a disagreement becomes a break.
type SettleByStatement struct {
	Network *routing.Network
	Origin  audit.Origin
	About   transfer.Transfer // as read earlier; only what never changes is used
	Booking Booking
}

// Need implements book.Command.
func (c *SettleByStatement) Need(needs *book.Needs) { needOutgoing(needs, c.About) }

// Decide implements book.Command.
func (c *SettleByStatement) Decide(b *book.Book) error {
	before, _ := b.Transfers.Get(c.About.ID)
	number := transfer.ParseReference(c.Booking.Reference).Attempt
	if !before.Status().Holds() || number > len(before.Network.Attempts) || before.Network.Attempts[number-1].Fate != transfer.Undecided {
		return nil
	}
	after, err := judge(c.Network, before, Report{Attempt: number, Outcome: rail.Outcome{Kind: rail.Settled}}, b.Now)
	if err != nil {
		return err
	}
	after.Steps[len(after.Steps)-1].Reason = "statement"
	if after, err = payment.EndHold(b, before, after); err != nil {
		return err
	}
	b.Transfers.Put(after)
	b.Record(c.Origin.Does("rail.statement", audit.On(after.ID)).Allowed(c.Booking))
	return nil
}

// MarkSeen is the command that notes a debit which falls short of proving an attempt.
// It is still a sign of payment, so "not found" no longer frees the hold. If the attempt
// was taken for dead and the money is still held, nothing more is sent.
type MarkSeen transfer.Reference

// Need implements book.Command.
func (c MarkSeen) Need(needs *book.Needs) { needs.Transfers = append(needs.Transfers, c.Transfer) }

// Decide implements book.Command.
func (c MarkSeen) Decide(b *book.Book) error {
	t, _ := b.Transfers.Get(c.Transfer)
	if c.Attempt > len(t.Network.Attempts) {
		return nil
	}
	switch attempt := t.Network.Attempts[c.Attempt-1]; {
	case attempt.Fate == transfer.Undecided:
		attempt.Seen = true
		b.Transfers.Put(t.WithAttempt(c.Attempt, attempt))
	case attempt.Fate.Dead() && t.Status().Holds() && !t.Attention.Disputed():
		flagged := t.Awaiting(t.NextActionAt, transfer.Contradicted)
		b.Transfers.Put(flagged)
		alert(b, audit.BySystem("reconcile"), t, flagged)
	}
	return nil
}
