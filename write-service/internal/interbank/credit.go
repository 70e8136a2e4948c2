package interbank

import (
	"errors"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Credit is the command that takes a payment from another bank. It is stored as
// a transfer, FAILED if it is refused, so that a repeat gets the first answer
// whatever has happened to the account since.
type Credit struct {
	Origin   audit.Origin
	Route    string
	BankCode string         // ours
	Currency money.Currency // the network's
	Payment  rail.Payment

	Refusal rail.Refusal
}

// accountNumber is empty, which no account's is, for text that is not a number.
func (c *Credit) accountNumber() string {
	digits, _ := transfer.ParseAccountNumber(c.Payment.To.AccountNumber)
	return digits
}

// Need implements book.Command. The clearing account's lock guards the keys and the UETR.
func (c *Credit) Need(needs *book.Needs) {
	needs.AccountNumbers = append(needs.AccountNumbers, ledger.ClearingNumber(c.Currency), c.accountNumber())
	needs.Keys = append(needs.Keys, keysOf(c.Payment)...)
	if c.Payment.UETR != "" {
		needs.UETRs = append(needs.UETRs, c.Payment.UETR)
	}
}

// Decide implements book.Command.
func (c *Credit) Decide(b *book.Book) (err error) {
	p := c.Payment
	clearing, found := b.AccountNumbered(ledger.ClearingNumber(c.Currency))
	if !found {
		return errors.New("the bank has no clearing account in the network's currency, " + string(c.Currency))
	}
	request := transfer.Request{
		Source: clearing.ID, Destination: transfer.Destination{BankCode: p.To.BankCode, AccountNumber: c.accountNumber()},
		Amount: p.Amount, Currency: p.Currency, Memo: p.Memo,
	}
	details := map[string]string{"route": c.Route, "institution": p.From.BankCode}

	first, likeness, key := identify(b, p, request.Hash())
	if likeness != distinct {
		if c.Refusal = rail.Refusal(first.Reason()); likeness == clashing {
			c.Refusal = rail.Duplication
			b.Record(c.Origin.Does("rail.credit", audit.On(first.ID)).Declined(string(c.Refusal), details))
		}
		return nil
	}
	if !b.Terms.Hears(p.From.BankCode) {
		return problem.ErrRecovering // and the network sends it again
	}
	t := transfer.Receive(key, request, transfer.Incoming, b.Now)
	t.Sender = &transfer.Sender{Party: p.From, UETR: p.UETR, SettlementDate: p.SettlementDate}
	account, _ := b.AccountNumbered(c.accountNumber())
	act := c.Origin.Does("rail.credit", audit.On(t.ID))
	if c.Refusal = c.refusalBy(account); c.Refusal != "" {
		t, err = t.Apply(b.Now, transfer.Reason(c.Refusal), transfer.Decline)
		b.Record(act.Declined(string(c.Refusal), details))
	} else {
		t, err = payment.Post(b, t, ledger.Payment, clearing, account)
		b.Record(act.Allowed(details))
	}
	if err != nil {
		return errors.New("post a credit that was found sound: " + err.Error()) // a bug, though the ledger's error is a problem
	}
	b.Transfers.Put(t)
	return nil
}

func (c *Credit) refusalBy(account ledger.Account) rail.Refusal {
	switch p := c.Payment; {
	case p.To.BankCode != c.BankCode:
		return rail.WrongBank
	case account.ID.IsZero():
		return rail.NoSuchAccount
	case account.Status == ledger.Frozen:
		return rail.BlockedAccount
	case p.Currency != c.Currency || p.Currency != account.Currency:
		return rail.WrongCurrency
	}
	return cannotTake(account, c.Payment.Amount)
}

// cannotTake says why no money at all can enter an account, if none can.
func cannotTake(account ledger.Account, amount money.Amount) rail.Refusal {
	switch {
	case account.Status == ledger.Closed:
		return rail.ClosedAccount
	case amount > money.MaxAmount-account.Balance:
		return rail.AmountTooHigh
	}
	return ""
}
