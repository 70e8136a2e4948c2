package payment

import (
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Hold sets a RECEIVED transfer's money aside, and returns it RESERVED.
func Hold(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	source, err := book.Accounts.Get(b, t.Source).Hold(costToSender(t), b.Now)
	if err != nil {
		return t, err
	}
	book.Accounts.Put(b, source)
	t.SourceVersion = source.Version
	return t.Apply(b.Now, "", transfer.Validate, transfer.Reserve)
}

// EndHold moves the money of a transfer that has just stopped holding it. If it has FAILED, the
// money, its fee and its limit usage go back to the sender. Otherwise another bank has been paid, and the
// money goes to the clearing account. Any other change of a transfer moves nothing.
func EndHold(b *book.Book, before, t transfer.Transfer) (transfer.Transfer, error) {
	if !before.Status().Holds() || t.Status().Holds() {
		return t, nil
	}
	countInBatch(b, before.Status(), t)
	if t.Status() != transfer.Failed {
		t, err := postPayment(b, t, heldPaymentLegs(t, b.BankAccount(ledger.ClearingAccount, t.Currency).ID))
		return t, asBug(t, err)
	}
	source, err := book.Accounts.Get(b, t.Source).Release(costToSender(t), b.Now)
	if err != nil {
		return t, err
	}
	book.Accounts.Put(b, source)
	if t.UsageDay != nil { // a send-back counts against no limit, and nor does a move between a customer's own accounts
		giveBackUsage(b, t)
	}
	t.SourceVersion, t.Fee = source.Version, 0
	return giveBackFreeTransfer(b, t), nil
}

// countInBatch tells a line's batch of a result that has come after the line started.
func countInBatch(b *book.Book, was transfer.Status, t transfer.Transfer) {
	if batch, isLine := book.Batches.Find(b, t.Batch); isLine {
		book.Batches.Put(b, batch.Counting(was, t.Status()).Changed(b.Now))
	}
}
