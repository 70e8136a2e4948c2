package settlement

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// post is the command that posts a day's net positions, all or none. Each has a key
// made of the day and the institution, and an amount that was stored before. So a
// worker that has lost its lease can only repeat what the new owner does.
type post struct {
	day       Day
	positions []Position

	transfers []id.Transfer // one for each position; zero where the net is
}

// key is stored for ever, so this never changes.
func (c *post) key(p Position) transfer.Key {
	return transfer.Key{Caller: uuid.NewSHA1(uuid.Nil, []byte("settlement")), Text: c.day.Date.Format(time.DateOnly) + " " + p.BankCode}
}

// Need implements book.Command. The clearing account's lock guards the keys.
func (c *post) Need(needs *book.Needs) {
	needs.Accounts = append(needs.Accounts, c.day.Clearing)
	needs.AccountNumbers = append(needs.AccountNumbers, ledger.SettlementNumber(c.day.Currency))
	for _, p := range c.positions {
		needs.Keys = append(needs.Keys, c.key(p))
	}
}

// Decide implements book.Command.
func (c *post) Decide(b *book.Book) (err error) {
	c.transfers = make([]id.Transfer, len(c.positions))
	for i, p := range c.positions {
		t, posted := b.TransferKeyed(c.key(p))
		if !posted && p.Net() != 0 {
			if t, err = c.settle(b, p); err != nil {
				return fmt.Errorf("settle with %s: %s", p.BankCode, err.Error()) // a bug, so that none are kept
			}
		}
		c.transfers[i] = t.ID
	}
	return nil
}

// settle takes out of the clearing account what the day's business left in it.
func (c *post) settle(b *book.Book, p Position) (transfer.Transfer, error) {
	from, _ := b.AccountNumbered(ledger.SettlementNumber(c.day.Currency))
	to, _ := b.Accounts.Get(c.day.Clearing)
	amount := p.Net()
	if amount < 0 {
		from, to, amount = to, from, -amount
	}
	t, err := payment.Post(b, transfer.Receive(c.key(p), transfer.Request{
		Source: from.ID, Destination: transfer.Destination{BankCode: p.BankCode, AccountNumber: to.Number}, Amount: amount, Currency: c.day.Currency,
	}, transfer.Settlement, b.Now), ledger.Settlement, from, to)
	if err != nil {
		return t, err
	}
	b.Transfers.Put(t)
	b.Record(audit.BySystem(JobName).Does("transfer.settle", audit.On(t.ID)).
		Allowed(map[string]string{"day": c.day.Date.Format(time.DateOnly), "institution": p.BankCode}))
	return t, nil
}
