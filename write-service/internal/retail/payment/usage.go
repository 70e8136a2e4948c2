package payment

import (
	"cmp"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// usage is every row whose limit a transfer counts against.
type usage struct {
	payer      customer.Customer
	recipient  limit.Recipient
	delegation customer.Delegation // zero if there is none in force
}

func pairOf(payer id.Customer, to transfer.Destination) limit.Pair {
	return limit.Pair{Payer: payer, Account: to.BankCode + to.AccountNumber}
}

// recipientOf returns what a customer has sent to an account, which may be nothing yet.
func recipientOf(b *book.Book, payer id.Customer, to transfer.Destination) limit.Recipient {
	pair := pairOf(payer, to)
	if recipient, found := book.Recipients.Find(b, pair); found {
		return recipient
	}
	return limit.Recipient{Pair: pair}
}

// NeedToKnow declares the row that Knows reads. The customer's lock guards it.
func NeedToKnow(needs *book.Needs, payer id.Customer, to transfer.Destination) {
	book.Recipients.Need(needs, pairOf(payer, to))
}

// Knows reports whether a customer has paid an account before.
func Knows(b *book.Book, payer id.Customer, to transfer.Destination) bool {
	return recipientOf(b, payer, to).Transfers > 0
}

// countKnownRecipient adds +1 to the transfers that the sender has made to this recipient, or -1
// if one fails. The count is the sender's, not the account owner's, so that a delegate neither
// learns whom the owner pays nor makes anyone look familiar to them.
func countKnownRecipient(b *book.Book, t transfer.Transfer, change int64) {
	if t.UsageDay == nil { // a customer's own account is no recipient
		return
	}
	recipient := recipientOf(b, t.Caller(), t.Destination)
	recipient.Transfers += change
	book.Recipients.Put(b, recipient)
}

func usageOf(b *book.Book, t transfer.Transfer) usage {
	u := usage{payer: book.Customers.Get(b, t.Payer()), recipient: recipientOf(b, t.Payer(), t.Destination)}
	if delegation, inForce := delegationOf(b, t); inForce {
		u.delegation = delegation
	}
	return u
}

// usageAfter returns the rows with a transfer counted, or limit.Exceeded. It saves nothing. An account
// has one currency, so what a recipient or a delegate has used is always in the transfer's.
func (r Rules) usageAfter(b *book.Book, t transfer.Transfer) (usage, error) {
	u := usageOf(b, t)
	limits, _ := u.payer.Allowance().In(t.Currency, r.Policy.Tiers)
	allowance, ownErr := u.payer.Allowance().Take(t.Amount, t.Currency, r.Policy.Tiers, b.Now)
	u.payer = u.payer.WithAllowance(allowance)
	// All three count on the payer's day, so that all can be given back. That day is
	// later than today if the clock has gone back over midnight.
	at := b.Now
	if begins := calendar.Midnight(*u.noteOn(t).UsageDay); begins.After(at) {
		at = begins
	}
	var recipientErr, delegateErr error
	u.recipient.Usage, recipientErr = u.recipient.Usage.Take(t.Amount, limits.PerRecipient, at)
	if !t.Delegation.IsZero() {
		// The owner pays the fee and has not agreed to it, so the cap has to bound that too.
		u.delegation.Usage, delegateErr = u.delegation.Usage.Take(t.Amount+r.quote(b, t).Fee, u.delegation.DailyCap, at)
	}
	switch {
	case t.Amount > limits.PerTransfer:
		return u, limit.Exceeded{Limit: limit.PerTransfer}
	case ownErr != nil:
		return u, limit.Exceeded{Limit: limit.Daily}
	case recipientErr != nil:
		return u, limit.Exceeded{Limit: limit.PerRecipient}
	case delegateErr != nil:
		return u, limit.Exceeded{Limit: limit.DelegateCap}
	}
	return u, nil
}

// noteOn returns the transfer with the day and the currency in which it was counted.
func (u usage) noteOn(t transfer.Transfer) transfer.Transfer {
	counted := u.payer.Usage
	if t.Currency != money.KRW {
		t.UsageCurrency, counted = t.Currency, u.payer.Foreign[t.Currency].Usage
	}
	t.UsageDay = &counted.Day
	return t
}

// giveBackUsage stops counting a transfer that has failed: against its limits, and towards its recipient being known.
func giveBackUsage(b *book.Book, t transfer.Transfer) {
	u := usageOf(b, t)
	u.payer = u.payer.WithAllowance(u.payer.Allowance().GiveBack(t.Amount, cmp.Or(t.UsageCurrency, money.KRW), *t.UsageDay))
	u.recipient.Usage = u.recipient.Usage.GiveBack(t.Amount, *t.UsageDay)
	u.delegation.Usage = u.delegation.Usage.GiveBack(costToSender(t), *t.UsageDay)
	u.save(b)
	if len(t.NetworkState.Attempts) > 0 {
		countKnownRecipient(b, t, -1)
	}
}

func (u usage) save(b *book.Book) {
	book.Customers.Put(b, u.payer)
	book.Recipients.Put(b, u.recipient)
	if !u.delegation.ID.IsZero() {
		book.Delegations.Put(b, u.delegation)
	}
}
