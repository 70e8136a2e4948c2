package payment

import (
	"cmp"
	"errors"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// usage is every row whose limit a transfer counts against.
type usage struct {
	payer      customer.Customer
	recipient  limit.Recipient
	delegation customer.Delegation // zero if there is none in force
}

func pairOf(payer id.Customer, t transfer.Transfer) limit.Pair {
	return limit.Pair{Payer: payer, Account: t.Destination.BankCode + t.Destination.AccountNumber}
}

func recipientOf(b *book.Book, payer id.Customer, t transfer.Transfer) limit.Recipient {
	pair := pairOf(payer, t)
	recipient, _ := b.Recipients.Get(pair)
	recipient.Pair = pair
	return recipient
}

// acquaint counts a transfer whose money has set out, or takes that back. Its
// recipient becomes known to the sender alone, so that a delegate neither learns
// whom the owner pays nor vouches for anyone to them.
func acquaint(b *book.Book, t transfer.Transfer, change int64) {
	recipient := recipientOf(b, t.Caller(), t)
	recipient.Transfers += change
	b.Recipients.Put(recipient)
}

func usageOf(b *book.Book, t transfer.Transfer) (u usage) {
	u.payer, _ = b.Customers.Get(t.Payer())
	u.recipient = recipientOf(b, t.Payer(), t)
	u.delegation, _ = b.Delegations.Get(t.Delegation)
	return u
}

// take returns the rows with a transfer counted, or limit.ErrExceeded. An account has one
// currency, so what a recipient or a delegate has used is always in the transfer's.
func (r Rules) take(b *book.Book, t transfer.Transfer) (usage, error) {
	u := usageOf(b, t)
	limits, _ := u.payer.Allowance().In(t.Currency, r.Policy.Tiers)
	allowance, ownErr := u.payer.Allowance().Take(t.Amount, t.Currency, r.Policy.Tiers, b.Now)
	u.payer = u.payer.WithAllowance(allowance)
	// All three count on one day, so that all can be given back. The payer's is later than today if a clock has gone back over midnight.
	at := b.Now
	if begins := calendar.Midnight(*u.noteOn(t).UsageDay); begins.After(at) {
		at = begins
	}
	var recipientErr, delegateErr error
	u.recipient.Usage, recipientErr = u.recipient.Usage.Take(t.Amount, limits.PerRecipient, at)
	if !t.Delegation.IsZero() {
		u.delegation.Usage, delegateErr = u.delegation.Usage.Take(t.Amount, u.delegation.DailyCap, at)
	}
	return u, errors.Join(ownErr, recipientErr, delegateErr)
}

// noteOn returns a transfer that says where it was counted.
func (u usage) noteOn(t transfer.Transfer) transfer.Transfer {
	counted := u.payer.Usage
	if t.Currency != money.KRW {
		t.UsageCurrency, counted = t.Currency, u.payer.Foreign[t.Currency].Usage
	}
	t.UsageDay = &counted.Day
	return t
}

// giveBack undoes take and acquaint, for a transfer that has failed.
func giveBack(b *book.Book, t transfer.Transfer) {
	u := usageOf(b, t)
	u.payer = u.payer.WithAllowance(u.payer.Allowance().GiveBack(t.Amount, cmp.Or(t.UsageCurrency, money.KRW), *t.UsageDay))
	u.recipient.Usage = u.recipient.Usage.GiveBack(t.Amount, *t.UsageDay)
	u.delegation.Usage = u.delegation.Usage.GiveBack(t.Amount, *t.UsageDay)
	u.put(b)
	if len(t.Network.Attempts) > 0 {
		acquaint(b, t, -1)
	}
}

func (u usage) put(b *book.Book) {
	b.Customers.Put(u.payer)
	b.Recipients.Put(u.recipient)
	if !u.delegation.ID.IsZero() {
		b.Delegations.Put(u.delegation)
	}
}
