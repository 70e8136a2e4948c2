package payment

import (
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/fee"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// GetQuote is the command that says what a transfer would cost now. It changes nothing.
type GetQuote struct {
	Rules
	Caller  session.Caller
	Request transfer.Request
	Rail    transfer.Rail
}

func (c *GetQuote) instruction() Instruction {
	return Instruction{Key: KeyOf(c.Caller.Customer, ""), Request: c.Request, Rail: c.Rail}
}

// Need implements book.Command.
func (c *GetQuote) Need(needs *book.Needs) {
	c.Caller.Need(needs)
	c.instruction().Need(needs)
}

// Decide implements book.Command.
func (c *GetQuote) Decide(b *book.Book) (_ fee.Quote, err error) {
	sender, err := c.Caller.Admit(b)
	if err != nil {
		return fee.Quote{}, err
	}
	instruction := c.instruction()
	if instruction.Owner, err = OwnerIfDelegated(b, sender, c.Request.Source); err != nil {
		return fee.Quote{}, err
	}
	if err := b.NeedAlso(instruction.Need); err != nil { // the fee goes by the owner's tier
		return fee.Quote{}, err
	}
	if book.Accounts.Get(b, c.Request.Source).Currency != c.Request.Currency {
		return fee.Quote{}, ledger.ErrCurrencyMismatch
	}
	return c.Quote(b, instruction), nil
}

// Quote returns what an instruction would cost if it were paid now.
func (r Rules) Quote(b *book.Book, instruction Instruction) fee.Quote {
	return r.quote(b, instruction.draft())
}

func (r Rules) quote(b *book.Book, t transfer.Transfer) fee.Quote {
	if len(r.Policy.Fees) == 0 || isOwnMove(b, t) {
		return fee.Quote{}
	}
	payer := book.Customers.Get(b, t.Payer())
	return r.Policy.Fees.Quote(t.Rail, payer.Limits.Tier, t.Amount, t.Currency, payer.Free.At(b.Now).Used)
}

// priced returns a transfer with its fee, which nothing raises afterwards, or the reason why its sender cannot pay for it.
func (r Rules) priced(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	quote := r.quote(b, t)
	if t.Fee = quote.Fee; t.Fee > t.MaxFee {
		return t, fee.ErrExceedsMax
	}
	if costToSender(t) > book.Accounts.Get(b, t.Source).Available() {
		return t, ledger.ErrInsufficientFunds
	}
	if quote.Waived {
		t.FreeMonth = book.Customers.Get(b, t.Payer()).Free.At(b.Now).Month
	}
	return t, nil
}

// countFreeTransfer counts a transfer whose fee was waived.
func countFreeTransfer(b *book.Book, t transfer.Transfer) {
	if t.FreeMonth != nil {
		payer := book.Customers.Get(b, t.Payer())
		payer.Free = payer.Free.Take(b.Now)
		book.Customers.Put(b, payer)
	}
}

// giveBackFreeTransfer stops counting a transfer that has failed or come back, and returns it without its month.
func giveBackFreeTransfer(b *book.Book, t transfer.Transfer) transfer.Transfer {
	if t.FreeMonth != nil {
		payer := book.Customers.Get(b, t.Payer())
		payer.Free, t.FreeMonth = payer.Free.GiveBack(*t.FreeMonth), nil
		book.Customers.Put(b, payer)
	}
	return t
}
