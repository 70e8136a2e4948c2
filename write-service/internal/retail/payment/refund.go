package payment

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// NeedToRefund declares the rows that Refund, SuspendPart and PostLate use, beside those of Need.
func NeedToRefund(needs *book.Needs, t transfer.Transfer) {
	book.NeedBankAccounts(needs, t.Currency, ledger.ClearingAccount, ledger.ReceivableAccount, ledger.SuspenseAccount, ledger.LossesAccount)
	book.OpenItems.Need(needs, openitem.AdvanceOf(t.ID))
}

// Refund takes a POSTED transfer's money back from another bank, and returns it REVERSED.
// The sender gets what they had paid: the amount and the fee, less what the bank lent them and has not
// collected. If their account cannot take it, it waits in suspense. It is never refused.
func Refund(b *book.Book, t transfer.Transfer, reason transfer.Reason) (_ transfer.Transfer, err error) {
	bankAccount := func(which ledger.BankAccount) id.Account { return b.BankAccount(which, t.Currency).ID }
	source := book.Accounts.Get(b, t.Source)
	obstacle := whyNotInto(source, costToSender(t))
	refund, target := transfer.Refund{Suspended: obstacle != ""}, source.ID
	if refund.Suspended {
		target = bankAccount(ledger.SuspenseAccount)
	}
	if advance, found := book.OpenItems.Find(b, openitem.AdvanceOf(t.ID)); found {
		advance, refund.Repaid, refund.Recovered = advance.Returned()
		book.OpenItems.Put(b, advance)
	}
	t, err = postReversal(b, t, bankAccount(ledger.ClearingAccount), target)
	if err == nil && refund.Repaid > 0 {
		t, err = post(b, t, ledger.Repayment, ledger.Move(target, bankAccount(ledger.ReceivableAccount), refund.Repaid))
	}
	if err == nil && refund.Recovered > 0 {
		t, err = post(b, t, ledger.Recovery, ledger.Move(target, bankAccount(ledger.LossesAccount), refund.Recovered))
	}
	if err != nil {
		return t, asBug(t, err)
	}
	if rest := costToSender(t) - refund.Repaid - refund.Recovered; refund.Suspended && rest > 0 {
		book.OpenItems.Put(b, openitem.Open(obstacle, t.ID, source, rest, b.Now))
	}
	t.NetworkState.Refund, t.NextActionAt = &refund, nil
	if t.Attention == transfer.RecallUnanswered {
		t.Attention = ""
	}
	return t.Apply(b.Now, reason, transfer.Reverse)
}

// whyNotInto returns why an account cannot take an amount back, or "" if it can.
func whyNotInto(account ledger.Account, amount money.Amount) openitem.Cause {
	switch {
	case account.Status == ledger.Closed:
		return openitem.AccountClosed
	case amount > money.MaxAmount-account.Balance:
		return openitem.BalanceFull
	}
	return ""
}

// SuspendPart books a part of a payment that has come back. A part could be the payment less a
// charge, or the first of several, so it waits in suspense for a person. It is a transfer
// of its own, whose key keeps a repeat from being booked again.
func SuspendPart(b *book.Book, t transfer.Transfer, key transfer.Key, amount money.Amount) (transfer.Transfer, error) {
	clearing, suspense := b.BankAccount(ledger.ClearingAccount, t.Currency), b.BankAccount(ledger.SuspenseAccount, t.Currency)
	part, err := PostForBank(b, transfer.Receive(key, transfer.Request{
		Source: clearing.ID, Destination: transfer.Destination{BankCode: t.Destination.BankCode, AccountNumber: suspense.Number},
		Amount: amount, Currency: t.Currency,
	}, transfer.PartReturn, b.Now), ledger.Payment, suspense.ID)
	if err != nil {
		return part, asBug(t, err)
	}
	book.Transfers.Put(b, part)
	book.OpenItems.Put(b, openitem.Open(openitem.PartReturned, t.ID, book.Accounts.Get(b, t.Source), amount, b.Now))
	return part, nil
}
