package interbank

import (
	"slices"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// TakeBack is the command that takes the return of one of this bank's payments. An attempt
// is returned whole once, so a repeat of that changes nothing, whatever its id. Money that
// is the bank's is never refused for want of somewhere to put it.
type TakeBack struct {
	Network *routing.Network
	Origin  audit.Origin
	Route   string
	About   transfer.Transfer // the one that the return's reference names, as read earlier
	Return  rail.Return

	Refusal   rail.Refusal
	Attention transfer.Attention // why the transfer has just come to need an operator, if it has
}

// partKey tells one part of a payment from another, by the return's id. Its caller is the
// transfer, whose lock guards it. Keys are stored for ever, so this never changes.
func (c *TakeBack) partKey() transfer.Key {
	return transfer.Key{Caller: uuid.UUID(c.About.ID), Text: c.Return.Reference + " " + c.Return.ID}
}

// Need implements book.Command.
func (c *TakeBack) Need(needs *book.Needs) {
	NeedToCorrect(needs, c.About)
	needs.Keys = append(needs.Keys, c.partKey())
}

// Decide implements book.Command.
func (c *TakeBack) Decide(b *book.Book) (err error) {
	before, _ := b.Transfers.Get(c.About.ID)
	number := transfer.ParseReference(c.Return.Reference).Attempt
	act := c.Origin.Does("rail.return", audit.On(before.ID))
	details := map[string]any{"route": c.Route, "reference": c.Return.Reference, "code": c.Return.Reason, "amount": c.Return.Amount}

	var repeated bool
	c.Attention = ""
	switch repeated, c.Refusal = c.examine(b, before, number); {
	case repeated:
		return nil
	case c.Refusal != "":
		if c.Refusal != rail.NoOriginal && before.Network.Attempts[number-1].Fate != transfer.Returned {
			// The money is with neither the recipient nor the sender.
			c.store(b, before, before.Awaiting(before.NextActionAt, transfer.ReturnRefused))
		}
		b.Record(act.Declined(string(c.Refusal), details))
		return nil
	case !b.Terms.Hears(before.Destination.BankCode):
		return problem.ErrRecovering // and the network sends it again
	}

	take := c.takeWhole
	if c.Return.Amount < before.Amount {
		take = c.takePart
	}
	after, err := take(b, before, number)
	if err != nil {
		return err
	}
	c.store(b, before, after)
	b.Record(act.Allowed(details))
	return nil
}

func (c *TakeBack) store(b *book.Book, before, after transfer.Transfer) {
	b.Transfers.Put(after)
	if alert(b, c.Origin, before, after) {
		c.Attention = after.Attention
	}
}

// examine says whether the return has been taken before, or else why it cannot be, if it cannot.
func (c *TakeBack) examine(b *book.Book, t transfer.Transfer, number int) (repeated bool, _ rail.Refusal) {
	if number > len(t.Network.Attempts) || t.Network.Attempts[number-1].Route != c.Route {
		return false, rail.NoOriginal
	}
	part, idUsed := b.TransferKeyed(c.partKey())
	returnedWhole := t.Network.Attempts[number-1].Fate == transfer.Returned
	switch {
	case c.Return.Currency != t.Currency:
		return false, rail.WrongCurrency
	case idUsed && part.Amount == c.Return.Amount, returnedWhole && c.Return.Amount == t.Amount:
		return true, ""
	case idUsed:
		return false, rail.Duplication
	case returnedWhole, c.Return.Amount > t.Amount-t.ReturnedInParts(number), len(t.Network.Parts) >= transfer.MostParts:
		return false, rail.WrongAmount
	case c.Return.Amount < t.Amount && c.Return.ID == "":
		return false, rail.WrongAmount // a second part of the same amount could not be told from a repeat
	}
	return false, ""
}

func (c *TakeBack) takeWhole(b *book.Book, t transfer.Transfer, number int) (_ transfer.Transfer, err error) {
	attempt := t.Network.Attempts[number-1]
	// An attempt that was held to be dead was paid after all. The customer was never debited for it.
	if !attempt.Fate.Dead() || t.AwaitsRetry() {
		if t, err = c.settle(b, t, number); err != nil {
			return t, err
		}
		if t, err = payment.Refund(b, t, transfer.Reason(c.Return.Reason)); err != nil {
			return t, err
		}
	}
	if !t.Status().Open() && (len(t.Network.Attempts) == 1 || t.Attention == transfer.ReturnRefused) {
		t.Attention = "" // the money that was in doubt is back
	}
	attempt.Fate, attempt.Code = transfer.Returned, c.Return.Reason
	return t.WithAttempt(number, attempt), nil
}

// takePart leaves the transfer POSTED, since some of its money is still with the other bank.
func (c *TakeBack) takePart(b *book.Book, t transfer.Transfer, number int) (_ transfer.Transfer, err error) {
	if t, err = c.settle(b, t, number); err != nil {
		return t, err
	}
	part, err := payment.SuspendPart(b, t, c.partKey(), c.Return.Amount)
	if err != nil {
		return t, err
	}
	b.Record(c.Origin.Does("rail.return", audit.On(part.ID)).Allowed(map[string]string{"route": c.Route, "reference": c.Return.Reference}))
	t.Network.Parts = append(slices.Clip(t.Network.Parts), transfer.Part{Attempt: number, Amount: c.Return.Amount, At: b.Now})
	return t, nil
}

// settle takes a return as proof that the payment settled, so one that overtakes its
// confirmation posts the transfer in the same commit, and one that follows a failure is flagged.
func (c *TakeBack) settle(b *book.Book, before transfer.Transfer, number int) (transfer.Transfer, error) {
	t := before
	if t.AwaitsRetry() { // its money is still held, and no other attempt is on its way
		attempt := t.Network.Attempts[number-1]
		attempt.Fate = transfer.Undecided
		t = t.WithAttempt(number, attempt)
	}
	t, err := judge(c.Network, t, Report{Attempt: number, Outcome: rail.Outcome{Kind: rail.Settled}}, b.Now)
	if err != nil {
		return t, err
	}
	return payment.EndHold(b, before, t)
}
