package interbank

import (
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// TakeBack is the command that takes the return of one of this bank's payments.
// An attempt is returned once, so a repeat changes nothing, whatever its id.
type TakeBack struct {
	Network *routing.Network
	Origin  audit.Origin
	Route   string
	About   transfer.Transfer // the one that the return's reference names, as read earlier
	Return  rail.Return

	Refusal rail.Refusal
	Flagged bool // the transfer has just come to need an operator
}

// Need implements book.Command.
func (c *TakeBack) Need(needs *book.Needs) { NeedToCorrect(needs, c.About) }

// Decide implements book.Command.
func (c *TakeBack) Decide(b *book.Book) (err error) {
	t, _ := b.Transfers.Get(c.About.ID)
	number := transfer.ParseReference(c.Return.Reference).Attempt
	act := c.Origin.Does("rail.return", audit.On(t.ID))
	details := map[string]string{"route": c.Route, "reference": c.Return.Reference, "code": c.Return.Reason}

	if c.Refusal, c.Flagged = c.refusal(b, t, number), false; c.Refusal != "" {
		if c.Refusal != rail.NoOriginal && t.Network.Attempts[number-1].Fate != transfer.Returned {
			// The money is with neither the recipient nor the sender.
			flagged := t.Awaiting(t.NextActionAt, transfer.ReturnRefused)
			b.Transfers.Put(flagged)
			c.Flagged = alert(b, c.Origin, t, flagged)
		}
		b.Record(act.Declined(string(c.Refusal), details))
		return nil
	}
	attempt := t.Network.Attempts[number-1]
	switch {
	case attempt.Fate == transfer.Returned:
		return nil
	case !b.Terms.Hears(t.Destination.BankCode):
		return problem.ErrRecovering // and the network sends it again
	case attempt.Fate.Dead():
		// It was paid after all, and has come back. The customer was never debited for it.
	default:
		if t, err = c.reverse(b, t, number); err != nil {
			return err
		}
	}
	if !t.Status().Open() && (len(t.Network.Attempts) == 1 || t.Attention == transfer.ReturnRefused) {
		t.Attention = "" // the money that was in doubt is back
	}
	attempt.Fate, attempt.Code = transfer.Returned, c.Return.Reason
	b.Transfers.Put(t.WithAttempt(number, attempt))
	b.Record(act.Allowed(details))
	return nil
}

func (c *TakeBack) refusal(b *book.Book, t transfer.Transfer, number int) rail.Refusal {
	switch {
	case number > len(t.Network.Attempts) || t.Network.Attempts[number-1].Route != c.Route:
		return rail.NoOriginal
	case c.Return.Currency != t.Currency:
		return rail.WrongCurrency
	case c.Return.Amount != t.Amount:
		return rail.WrongAmount
	case t.Network.Attempts[number-1].Fate != transfer.Settled || t.Network.BankPaid:
		return "" // the balance will not rise
	}
	source, _ := b.Accounts.Get(t.Source)
	return cannotTake(source, t.Amount)
}

// reverse takes a return as proof that the payment settled, so one that overtakes
// its confirmation commits POSTED and REVERSED together.
func (c *TakeBack) reverse(b *book.Book, before transfer.Transfer, number int) (transfer.Transfer, error) {
	t, err := judge(c.Network, before, Report{Attempt: number, Outcome: rail.Outcome{Kind: rail.Settled}}, b.Now)
	if err != nil {
		return t, err
	}
	if t, err = payment.EndHold(b, before, t); err != nil {
		return t, err
	}
	return payment.ReverseFromClearing(b, t, transfer.Reason(c.Return.Reason))
}
