package clearing

import (
	"slices"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// ApplyReturn is the command that applies the return of all or part of one of this bank's payments.
// An attempt can be returned whole only once, so a second whole return is a repeat, whatever its id.
// A return is never refused because the sender's account cannot take it: that money goes to suspense.
type ApplyReturn struct {
	Network *routing.Network
	Origin  audit.Origin
	Route   string
	About   transfer.Transfer // the one that the return names, as read earlier
	Attempt int               // the number of the attempt that it names
	Return  rail.Return
}

func (c *ApplyReturn) reference() string {
	return transfer.Reference{Transfer: c.About.ID, Attempt: c.Attempt}.String()
}

// partKey is the idempotency key of a partial return. It is scoped to the transfer, whose
// lock therefore guards it. Keys are stored for ever, so this never changes.
func (c *ApplyReturn) partKey() transfer.Key {
	return transfer.Key{Caller: uuid.UUID(c.About.ID), Text: c.reference() + " " + c.Return.ID}
}

// Need implements book.Command.
func (c *ApplyReturn) Need(needs *book.Needs) {
	NeedToCorrect(needs, c.About)
	book.TransfersByKey.Need(needs, c.partKey())
}

// Decide implements book.Command.
func (c *ApplyReturn) Decide(b *book.Book) (Result, error) {
	before := book.Transfers.Get(b, c.About.ID)
	act := c.Origin.Does("rail.return", audit.On(before.ID))
	details := map[string]any{"route": c.Route, "reference": c.reference(), "code": c.Return.Reason, "amount": c.Return.Amount}

	result := Result{Transfer: before}
	switch repeated, refusal := c.check(b, before); {
	case repeated:
		return result, nil
	case refusal != "":
		if refusal != rail.NoOriginal && before.Attempt(c.Attempt).Result != transfer.Returned {
			// The money may now be with neither the recipient nor the sender, so an operator has to look.
			result = save(b, c.Origin, before, before.Awaiting(before.NextActionAt, transfer.ReturnRefused))
		}
		b.Record(act.Declined(string(refusal), details))
		result.Refusal = refusal
		return result, nil
	case !b.Terms.AcceptsResultsFrom(before.Destination.BankCode):
		return Result{}, problem.ErrRecovering // the network will send it again
	}

	apply := c.applyWhole
	if c.Return.Amount < before.Amount {
		apply = c.applyPart
	}
	after, err := apply(b, before)
	if err != nil {
		return Result{}, err
	}
	result = save(b, c.Origin, before, after)
	b.Record(act.Allowed(details))
	return result, nil
}

// check reports whether the return has been applied before. If not, it returns any reason to refuse it.
func (c *ApplyReturn) check(b *book.Book, t transfer.Transfer) (repeated bool, _ rail.Refusal) {
	if c.Attempt < 1 || c.Attempt > len(t.NetworkState.Attempts) || t.Attempt(c.Attempt).Route != c.Route {
		return false, rail.NoOriginal
	}
	part, idUsed := book.TransfersByKey.Find(b, c.partKey())
	returnedWhole := t.Attempt(c.Attempt).Result == transfer.Returned
	switch {
	case c.Return.Currency != t.Currency:
		return false, rail.WrongCurrency
	case idUsed && part.Amount == c.Return.Amount, returnedWhole && c.Return.Amount == t.Amount:
		return true, ""
	case idUsed:
		return false, rail.Duplication
	case returnedWhole, c.Return.Amount > t.Amount-t.ReturnedInParts(c.Attempt), len(t.NetworkState.Parts) >= transfer.MostParts:
		return false, rail.WrongAmount
	case c.Return.Amount < t.Amount && t.SendsBackUnclaimed():
		return false, rail.WrongAmount // a part waits in suspense for its customer, and this has none
	case c.Return.Amount < t.Amount && c.Return.ID == "":
		return false, rail.WrongAmount // with no id, a second part of the same amount could not be told from a repeat
	}
	return false, ""
}

func (c *ApplyReturn) applyWhole(b *book.Book, t transfer.Transfer) (_ transfer.Transfer, err error) {
	attempt := t.Attempt(c.Attempt)
	// If the bank had concluded that this attempt moved no money, the customer was never debited for it,
	// and there is nothing to refund. The exception is an escrow whose money is still held.
	if !attempt.Result.MovedNoMoney() || t.AwaitsRetry() {
		if t, err = c.confirmPayment(b, t); err != nil {
			return t, err
		}
		if t, err = payment.Refund(b, t, transfer.Reason(c.Return.Reason)); err != nil {
			return t, err
		}
	}
	if !t.Status().Open() && (len(t.NetworkState.Attempts) == 1 || t.Attention == transfer.ReturnRefused) {
		t.Attention = "" // the money that was in doubt is back
	}
	attempt.Result, attempt.Code = transfer.Returned, c.Return.Reason
	return t.WithAttempt(c.Attempt, attempt), nil
}

// applyPart puts the part in suspense. The transfer stays POSTED, since the rest of its money is still with the other bank.
func (c *ApplyReturn) applyPart(b *book.Book, t transfer.Transfer) (_ transfer.Transfer, err error) {
	if t, err = c.confirmPayment(b, t); err != nil {
		return t, err
	}
	part, err := payment.SuspendPart(b, t, c.partKey(), c.Return.Amount)
	if err != nil {
		return t, err
	}
	b.Record(c.Origin.Does("rail.return", audit.On(part.ID)).Allowed(map[string]string{"route": c.Route, "reference": c.reference()}))
	t.NetworkState.Parts = append(slices.Clip(t.NetworkState.Parts), transfer.Part{Attempt: c.Attempt, Amount: c.Return.Amount, At: b.Now})
	return t, nil
}

// confirmPayment takes the return as proof that the payment settled. So a return that overtakes the
// payment's own answer posts the transfer in the same commit, and one that follows a failure calls an operator.
func (c *ApplyReturn) confirmPayment(b *book.Book, before transfer.Transfer) (transfer.Transfer, error) {
	t := before
	if t.AwaitsRetry() { // its money is still held and no other attempt is on its way, so this one can be reopened
		attempt := t.Attempt(c.Attempt)
		attempt.Result = transfer.Undecided
		t = t.WithAttempt(c.Attempt, attempt)
	}
	t, err := evaluate(c.Network, t, settledReport(c.Attempt), b.Now)
	if err != nil {
		return t, err
	}
	return payment.EndHold(b, before, t)
}
