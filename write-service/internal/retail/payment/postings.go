package payment

import (
	"fmt"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// The next functions say what a payment costs and posts. Verification has its own
// list of the legs that each transfer must have, in proof/verification/expected.go.

// costToSender returns all that a payment takes from its source, which is also what is held while it waits.
func costToSender(t transfer.Transfer) money.Amount { return t.Amount + t.Fee }

// paymentLegs returns the legs of a payment, whether it goes at once, when it falls due, or when another bank confirms it. The payer is
// its source, unless the bank pays in place of a closed account. The payee is an account at this bank, or the clearing account.
func paymentLegs(t transfer.Transfer, payer, payee id.Account) []ledger.Leg {
	legs := []ledger.Leg{
		{Account: payer, Direction: ledger.Debit, Amount: t.Amount},
		{Account: payee, Direction: ledger.Credit, Amount: t.Amount},
	}
	if t.SendsBackUnclaimed() { // its arrival was never posted, so it comes and goes in one transaction
		legs = append(legs, ledger.Move(payee, payer, t.Amount)...)
	}
	return legs
}

// reversalLegs returns the legs that take a transfer's money back from its payee, to its source or to suspense.
func reversalLegs(t transfer.Transfer, payee, to id.Account) []ledger.Leg {
	legs := ledger.Move(payee, to, t.Amount)
	if t.SendsBackUnclaimed() { // its arrival is undone too, so that the money is a break again
		legs = append(legs, ledger.Move(to, payee, t.Amount)...)
	}
	return legs
}

// heldPaymentLegs is paymentLegs for a transfer whose money is held. Its first debit ends the hold, the fee's too.
func heldPaymentLegs(t transfer.Transfer, payee id.Account) []ledger.Leg {
	legs := paymentLegs(t, t.Source, payee)
	legs[0].Releases = costToSender(t)
	return legs
}

// postPayment posts the transaction that pays a transfer, and then its fee, which the sender is known to have.
// The fee is a transaction of its own, so that history and the journal can tell the two apart.
func postPayment(b *book.Book, t transfer.Transfer, legs []ledger.Leg) (transfer.Transfer, error) {
	t, err := post(b, t, ledger.Payment, legs)
	if err != nil || t.Fee == 0 {
		return t, err
	}
	t, err = post(b, t, ledger.Fee, ledger.Move(t.Source, b.FeeIncome(t.Currency).ID, t.Fee))
	return t, asBug(t, err)
}

// postReversal posts the transaction that takes a transfer's money back to an account, and gives its fee back to the same one.
func postReversal(b *book.Book, t transfer.Transfer, payee, to id.Account) (transfer.Transfer, error) {
	if refunded := book.Accounts.Get(b, to); t.Fee > 0 && !refunded.BelongsToBank() && costToSender(t) > money.MaxAmount-refunded.Balance {
		return t, ledger.ErrBalanceOverflow
	}
	t, err := post(b, t, ledger.Reversal, reversalLegs(t, payee, to))
	if err != nil {
		return t, err
	}
	if t.Fee > 0 {
		t, err = post(b, t, ledger.FeeRefund, ledger.Move(b.FeeIncome(t.Currency).ID, to, t.Fee))
	}
	return giveBackFreeTransfer(b, t), asBug(t, err)
}

// post posts one of a transfer's transactions, or changes nothing and returns why.
// The transfer that it returns knows of the transaction, and has the same status as before.
func post(b *book.Book, t transfer.Transfer, kind ledger.Kind, legs []ledger.Leg) (transfer.Transfer, error) {
	transaction := ledger.Transaction{ID: id.New[id.Transaction](), Transfer: t.ID, Kind: kind, Currency: t.Currency, At: b.Now}
	if kind == ledger.Reversal {
		transaction.Reverses = t.Transaction
	}
	if err := b.Post(transaction, legs); err != nil {
		return t, err
	}
	if kind.PostsTransfer() {
		t.Transaction = transaction.ID
	}
	t.SourceVersion = book.Accounts.Get(b, t.Source).Version
	return t, nil
}

// PostForBank posts a RECEIVED transfer that is not a customer's payment, such as an adjustment, a
// credit from another bank or a settlement. No limit or risk rule applies. It returns the transfer POSTED.
func PostForBank(b *book.Book, t transfer.Transfer, kind ledger.Kind, to id.Account) (transfer.Transfer, error) {
	t, err := post(b, t, kind, ledger.Move(t.Source, to, t.Amount))
	if err != nil {
		return t, err
	}
	t.DestinationAccount = to
	return t.Apply(b.Now, "", transfer.Validate, transfer.Post)
}

// asBug is for money that cannot be declined. It turns the ledger's refusal
// into a bug, so that none of the command's changes are kept.
func asBug(t transfer.Transfer, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the ledger refused the money of %s: %s", t.ID, err.Error())
}
