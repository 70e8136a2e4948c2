package clearing

import (
	"errors"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// ApplyCredit is the command that applies a payment from another bank. The payment is stored as
// a transfer even if it is refused, so that a repeat gets the first answer, whatever has
// happened to the account since.
type ApplyCredit struct {
	Origin   audit.Origin
	Route    string
	BankCode string         // this bank's
	Currency money.Currency // the network's
	Payment  rail.Payment
}

// accountNumber returns the recipient's number, or "", which matches no account, if the message's is not a number.
func (c *ApplyCredit) accountNumber() string {
	digits, _ := transfer.ParseAccountNumber(c.Payment.To.AccountNumber)
	return digits
}

// Need implements book.Command. The clearing account's lock keeps a repeat from being applied at the same time.
func (c *ApplyCredit) Need(needs *book.Needs) {
	book.NeedBankAccounts(needs, c.Currency, ledger.ClearingAccount)
	book.AccountsByNumber.Need(needs, c.accountNumber())
	book.TransfersByKey.Need(needs, keysOf(c.Payment)...)
	book.CreditsByUETR.Need(needs, c.Payment.UETR)
	book.TransfersByKey.Need(needs, transfer.UnclaimedKeys(referenceOf(c.Payment), 1)...)
}

// Decide implements book.Command. It returns why the credit is refused, or "" if it is accepted.
func (c *ApplyCredit) Decide(b *book.Book) (refusal rail.Refusal, err error) {
	p := c.Payment
	clearing, found := book.AccountsByNumber.Find(b, ledger.ClearingAccount.Number(c.Currency))
	if !found {
		return "", errors.New("the bank has no clearing account in the network's currency, " + string(c.Currency))
	}
	request := transfer.Request{
		Source: clearing.ID, Destination: transfer.Destination{BankCode: p.To.BankCode, AccountNumber: c.accountNumber()},
		Amount: p.Amount, Currency: p.Currency, Memo: p.Memo,
	}
	details := map[string]string{"route": c.Route, "institution": p.From.BankCode}

	earlier, match, key := findEarlierCredit(b, p, request)
	switch match {
	case sameCredit:
		return rail.Refusal(earlier.Reason()), nil
	case ambiguous:
		b.Record(c.Origin.Does("rail.credit", audit.On(earlier.ID)).Declined(string(rail.Duplication), details))
		return rail.Duplication, nil
	case unrelated:
	}
	if !b.Terms.AcceptsResultsFrom(p.From.BankCode) {
		return "", problem.ErrRecovering // the network will send it again
	}
	sentBack, err := mayHaveBeenSentBack(b, p)
	if err != nil {
		return "", err
	}
	t := transfer.Receive(key, request, transfer.Incoming, b.Now)
	t.Sender = &transfer.Sender{Party: p.From, UETR: p.UETR, SettlementDate: p.SettlementDate}
	account, found := book.AccountsByNumber.Find(b, c.accountNumber())
	act := c.Origin.Does("rail.credit", audit.On(t.ID))
	if refusal = c.checkRecipient(account, found); sentBack {
		refusal = rail.Duplication
	}
	if refusal != "" {
		t, err = t.Apply(b.Now, transfer.Reason(refusal), transfer.Decline)
		b.Record(act.Declined(string(refusal), details))
	} else {
		t, err = payment.PostForBank(b, t, ledger.Payment, account.ID)
		b.Record(act.Allowed(details))
	}
	if err != nil {
		return "", errors.New("post a credit that was found sound: " + err.Error()) // not wrapped, so that this bug is not answered as a refusal
	}
	book.Transfers.Put(b, t)
	return refusal, nil
}

// checkRecipient returns why an account cannot take the payment, or "" if it can.
func (c *ApplyCredit) checkRecipient(account ledger.Account, found bool) rail.Refusal {
	switch p := c.Payment; {
	case p.To.BankCode != c.BankCode:
		return rail.WrongBank
	case !found:
		return rail.NoSuchAccount
	case account.Status == ledger.Frozen:
		return rail.BlockedAccount
	case p.Currency != c.Currency || p.Currency != account.Currency:
		return rail.WrongCurrency
	case account.Status == ledger.Closed:
		return rail.ClosedAccount
	case p.Amount > money.MaxAmount-account.Balance:
		return rail.AmountTooHigh
	}
	return ""
}
