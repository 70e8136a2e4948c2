package payment

import (
	"fmt"

	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// hold sets a RECEIVED transfer's money aside, and returns it RESERVED.
func hold(b *book.Book, t transfer.Transfer, source ledger.Account) (transfer.Transfer, error) {
	source, err := source.Hold(t.Amount, b.Now)
	if err != nil {
		return t, err
	}
	b.Accounts.Put(source)
	t.SourceVersion = source.Version
	return t.Apply(b.Now, "", transfer.Validate, transfer.Reserve)
}

// EndHold moves the money of a transfer that has just stopped holding it: back to
// the sender, with its limit usage, if it is FAILED, or else to the clearing
// account. Any other change of a transfer moves nothing.
func EndHold(b *book.Book, before, t transfer.Transfer) (transfer.Transfer, error) {
	if !before.Status().Holds() || t.Status().Holds() {
		return t, nil
	}
	source, _ := b.Accounts.Get(t.Source)
	source, err := source.Release(t.Amount, b.Now)
	if err != nil {
		return t, err
	}
	if t.Status() == transfer.Failed {
		giveBack(b, t)
		b.Accounts.Put(source)
		t.SourceVersion = source.Version
		return t, nil
	}
	clearing, _ := b.AccountNumbered(ledger.ClearingNumber(t.Currency))
	posting, err := enter(b, t, ledger.Transaction{Kind: ledger.Payment}, source, clearing)
	t.Transaction, t.SourceVersion = posting.Transaction.ID, posting.From.Version
	return t, cannotBeDeclined(t, err)
}

// cannotBeDeclined turns the ledger's refusal into a bug, so that none of the
// command's changes are kept.
func cannotBeDeclined(t transfer.Transfer, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the ledger refused the money of %s: %s", t.ID, err.Error())
}
