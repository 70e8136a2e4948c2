package payment

import (
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Reverse takes a POSTED transfer's money back from an account at this bank, and
// returns it REVERSED. If that account cannot cover it, nothing changes.
func Reverse(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	t, err := postReversal(b, t, t.DestinationAccount, t.Source)
	if err != nil {
		return t, err
	}
	return t.Apply(b.Now, transfer.Corrected, transfer.Reverse)
}

// PostLate books a FAILED transfer that the network paid after all, and returns it
// POSTED. The bank lends the sender whatever they no longer have, so no balance
// goes negative. A closed account takes no entry, and the bank then pays it all.
// What it lends becomes an open item. Its fee was given back when it failed, and is not taken again.
func PostLate(b *book.Book, t transfer.Transfer) (_ transfer.Transfer, err error) {
	source := book.Accounts.Get(b, t.Source)
	clearing, receivable := b.BankAccount(ledger.ClearingAccount, t.Currency), b.BankAccount(ledger.ReceivableAccount, t.Currency)
	shortfall, payer := max(costToSender(t)-source.Available(), 0), source.ID
	switch {
	case t.SendsBackUnclaimed():
		shortfall = 0 // the posting brings its own money
	case source.Status == ledger.Closed:
		payer, t.NetworkState.BankPaid = receivable.ID, true
	case shortfall > 0:
		if t, err = post(b, t, ledger.Advance, ledger.Move(receivable.ID, source.ID, shortfall)); err != nil {
			return t, err
		}
	}
	if t, err = postPayment(b, t, paymentLegs(t, payer, clearing.ID)); err != nil {
		return t, asBug(t, err)
	}
	if t.NetworkState.Receivable = shortfall; shortfall > 0 {
		book.OpenItems.Put(b, openitem.Open(openitem.PaidLate, t.ID, source, shortfall, b.Now))
	}
	t.UsageDay = nil // its usage was given back, and may have been spent again
	if t, err = t.Apply(b.Now, transfer.Corrected, transfer.PaidLate); err == nil {
		countInBatch(b, transfer.Failed, t)
	}
	return t, err
}
