package payment

import (
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Reverse takes a POSTED transfer's money back from an account at this bank, and
// returns it REVERSED. If that account cannot cover it, nothing changes.
func Reverse(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	source, _ := b.Accounts.Get(t.Source)
	destination, _ := b.Accounts.Get(t.DestinationAccount)
	posting, err := enter(b, t, ledger.Transaction{Kind: ledger.Reversal, Reverses: t.Transaction}, destination, source)
	if err != nil {
		return t, err
	}
	t.SourceVersion = posting.To.Version
	return t.Apply(b.Now, transfer.Corrected, transfer.Reverse)
}

// PostLate books a FAILED transfer that the network paid after all, and returns it
// POSTED. The bank lends the sender whatever they no longer have, so no balance
// goes negative. A closed account takes no entry, and the bank then pays it all.
// What it lends becomes an open item.
func PostLate(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	payer, _ := b.Accounts.Get(t.Source)
	clearing, _ := b.AccountNumbered(ledger.ClearingNumber(t.Currency))
	receivable, _ := b.AccountNumbered(ledger.ReceivableNumber(t.Currency))
	t.Network.Receivable = max(t.Amount-payer.Available(), 0)
	switch {
	case payer.Status == ledger.Closed:
		payer, t.Network.BankPaid = receivable, true
	case t.Network.Receivable > 0:
		advance, err := enter(b, lent(t), ledger.Transaction{Kind: ledger.Advance}, receivable, payer)
		if err != nil {
			return t, err
		}
		payer = advance.To
	}
	posting, err := enter(b, t, ledger.Transaction{Kind: ledger.Payment}, payer, clearing)
	if err != nil {
		return t, cannotBeDeclined(t, err)
	}
	source, _ := b.Accounts.Get(t.Source)
	if t.Network.Receivable > 0 {
		b.OpenItems.Put(openitem.Open(openitem.PaidLate, t.ID, source, t.Network.Receivable, b.Now))
	}
	t.Transaction, t.SourceVersion = posting.Transaction.ID, source.Version
	t.UsageDay = nil // its usage was given back, and may have been spent again
	return t.Apply(b.Now, transfer.Corrected, transfer.PaidLate)
}

// lent returns t as if it were only for the part that the bank lent.
func lent(t transfer.Transfer) transfer.Transfer {
	t.Amount = t.Network.Receivable
	return t
}
