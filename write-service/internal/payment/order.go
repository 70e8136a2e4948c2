package payment

import (
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Order is a transfer whose latest attempt has committed, and is yet to be sent.
type Order struct {
	Transfer transfer.Transfer
	From     transfer.Party
}

// OrderOf returns the order of a transfer whose payer and source are in the book.
func OrderOf(b *book.Book, t transfer.Transfer) *Order {
	sender, _ := b.Customers.Get(t.Payer())
	source, _ := b.Accounts.Get(t.Source)
	order := &Order{Transfer: t}
	order.From.Name, order.From.AccountNumber = sender.Name, source.Number
	return order
}

// Store puts a transfer that has just been paid or executed in the book. It
// returns the transfer's order, if there is now one to send.
func Store(b *book.Book, t transfer.Transfer) *Order {
	b.Transfers.Put(t)
	if t.Status() != transfer.Reserved || t.Scheduled() {
		return nil
	}
	return OrderOf(b, t)
}
