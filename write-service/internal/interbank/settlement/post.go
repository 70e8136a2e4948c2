package settlement

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// PostPositions is the command that posts a day's net positions, all or none. Each is posted under
// an idempotency key made of the day and the institution, with an amount that was stored
// beforehand. So a worker that has lost its job can only repeat what the new owner does.
type PostPositions struct {
	day       Day
	positions []Position
}

// key returns the idempotency key of a position. Keys are stored for ever, so this never changes.
func (c *PostPositions) key(p Position) transfer.Key {
	return transfer.Key{Caller: uuid.NewSHA1(uuid.Nil, []byte("settlement")), Text: c.day.Date.Format(time.DateOnly) + " " + p.BankCode}
}

// Need implements book.Command. The clearing account's lock keeps a repeat from being posted at the same time.
func (c *PostPositions) Need(needs *book.Needs) {
	book.Accounts.Need(needs, c.day.Clearing)
	book.NeedBankAccounts(needs, c.day.Currency, ledger.SettlementAccount)
	for _, p := range c.positions {
		book.TransfersByKey.Need(needs, c.key(p))
	}
}

// Decide implements book.Command. It returns each position's transfer, or the zero id when its net is zero.
func (c *PostPositions) Decide(b *book.Book) (transfers []id.Transfer, err error) {
	transfers = make([]id.Transfer, len(c.positions))
	for i, p := range c.positions {
		t, posted := book.TransfersByKey.Find(b, c.key(p))
		if !posted && p.Net() != 0 {
			if t, err = c.postNet(b, p); err != nil {
				return nil, fmt.Errorf("settle with %s: %s", p.BankCode, err.Error()) // not wrapped, so that it counts as a bug and none of the day's postings is kept
			}
		}
		transfers[i] = t.ID
	}
	return transfers, nil
}

// postNet moves what the day's business with one institution left in the clearing account to the settlement account.
func (c *PostPositions) postNet(b *book.Book, p Position) (transfer.Transfer, error) {
	from := b.BankAccount(ledger.SettlementAccount, c.day.Currency)
	to := book.Accounts.Get(b, c.day.Clearing)
	amount := p.Net()
	if amount < 0 {
		from, to, amount = to, from, -amount
	}
	t, err := payment.PostForBank(b, transfer.Receive(c.key(p), transfer.Request{
		Source: from.ID, Destination: transfer.Destination{BankCode: p.BankCode, AccountNumber: to.Number}, Amount: amount, Currency: c.day.Currency,
	}, transfer.Settlement, b.Now), ledger.Settlement, to.ID)
	if err != nil {
		return t, err
	}
	book.Transfers.Put(b, t)
	b.Record(audit.BySystem(JobName).Does("transfer.settle", audit.On(t.ID)).
		Allowed(map[string]string{"day": c.day.Date.Format(time.DateOnly), "institution": p.BankCode}))
	return t, nil
}
