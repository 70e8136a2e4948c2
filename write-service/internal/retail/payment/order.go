package payment

import (
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Order is a transfer to another bank whose latest attempt has committed, and is yet to be sent.
type Order struct {
	Transfer transfer.Transfer
	From     transfer.Party
}

// OrderOf returns the order that sends a transfer's latest attempt.
func OrderOf(b *book.Book, t transfer.Transfer) *Order {
	order := &Order{Transfer: t}
	order.From.Name, order.From.AccountNumber = book.Customers.Get(b, t.Payer()).Name, book.Accounts.Get(b, t.Source).Number
	return order
}

// Save puts a transfer that has just been paid or executed in the book. The
// result has the transfer's order, if there is now one to send.
func Save(b *book.Book, t transfer.Transfer) Result {
	book.Transfers.Put(b, t)
	if t.Status() != transfer.Reserved || t.Scheduled() {
		return Result{Transfer: t}
	}
	return Result{Transfer: t, Order: OrderOf(b, t)}
}
