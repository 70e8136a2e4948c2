package payment

import (
	"errors"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// NeedToRefund adds the rows that Refund, SuspendPart and PostLate touch, beside those of Need.
func NeedToRefund(needs *book.Needs, t transfer.Transfer) {
	needs.AccountNumbers = append(needs.AccountNumbers, ledger.ClearingNumber(t.Currency),
		ledger.ReceivableNumber(t.Currency), ledger.SuspenseNumber(t.Currency), ledger.LossesNumber(t.Currency))
	needs.OpenItems = append(needs.OpenItems, t.Source)
}

// Refund takes a POSTED transfer's money back from another bank, and returns it REVERSED.
// The sender gets what they had paid: the amount, less what the bank lent them and has not
// collected. If their account cannot take it, it waits in suspense. It is never refused.
func Refund(b *book.Book, t transfer.Transfer, reason transfer.Reason) (transfer.Transfer, error) {
	source, _ := b.Accounts.Get(t.Source)
	var refund transfer.Refund
	var nowhereToGo openitem.Cause
	switch {
	case source.Status == ledger.Closed:
		nowhereToGo = openitem.AccountClosed
	case t.Amount > money.MaxAmount-source.Balance:
		nowhereToGo = openitem.BalanceFull
	}
	landing := source.Number
	if refund.Suspended = nowhereToGo != ""; refund.Suspended {
		landing = ledger.SuspenseNumber(t.Currency)
	}
	if advance, lent := b.OpenItems.Get(openitem.AdvanceOf(t.ID)); lent {
		advance, refund.Repaid, refund.Recovered = advance.Returned()
		b.OpenItems.Put(advance)
	}
	if err := errors.Join(
		move(b, t, ledger.Transaction{Kind: ledger.Reversal, Reverses: t.Transaction}, ledger.ClearingNumber(t.Currency), landing, t.Amount),
		move(b, t, ledger.Transaction{Kind: ledger.Repayment}, landing, ledger.ReceivableNumber(t.Currency), refund.Repaid),
		move(b, t, ledger.Transaction{Kind: ledger.Recovery}, landing, ledger.LossesNumber(t.Currency), refund.Recovered),
	); err != nil {
		return t, cannotBeDeclined(t, err)
	}
	if rest := t.Amount - refund.Repaid - refund.Recovered; refund.Suspended && rest > 0 {
		b.OpenItems.Put(openitem.Open(nowhereToGo, t.ID, source, rest, b.Now))
	}
	source, _ = b.Accounts.Get(t.Source)
	t.SourceVersion, t.Network.Refund = source.Version, &refund
	if t.NextActionAt = nil; t.Attention == transfer.RecallUnanswered {
		t.Attention = ""
	}
	return t.Apply(b.Now, reason, transfer.Reverse)
}

// move posts an amount, unless it is zero, between two accounts as the book has them now.
func move(b *book.Book, t transfer.Transfer, transaction ledger.Transaction, fromNumber, toNumber string, amount money.Amount) error {
	if amount == 0 {
		return nil
	}
	from, _ := b.AccountNumbered(fromNumber)
	to, _ := b.AccountNumbered(toNumber)
	t.Amount = amount
	_, err := enter(b, t, transaction, from, to)
	return err
}

// SuspendPart books a part of a payment that has come back. A part could be the payment less a
// charge, or the first of several, so it waits in suspense for a person. It is a transfer
// of its own, whose key keeps a repeat from being booked again.
func SuspendPart(b *book.Book, t transfer.Transfer, key transfer.Key, amount money.Amount) (transfer.Transfer, error) {
	source, _ := b.Accounts.Get(t.Source)
	clearing, _ := b.AccountNumbered(ledger.ClearingNumber(t.Currency))
	suspense, _ := b.AccountNumbered(ledger.SuspenseNumber(t.Currency))
	part, err := Post(b, transfer.Receive(key, transfer.Request{
		Source: clearing.ID, Destination: transfer.Destination{BankCode: t.Destination.BankCode, AccountNumber: suspense.Number},
		Amount: amount, Currency: t.Currency,
	}, transfer.PartReturn, b.Now), ledger.Payment, clearing, suspense)
	if err != nil {
		return part, cannotBeDeclined(t, err)
	}
	b.Transfers.Put(part)
	b.OpenItems.Put(openitem.Open(openitem.PartReturned, t.ID, source, amount, b.Now))
	return part, nil
}
