package history

import (
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// Statement is every entry of an account in a period. Its times are in the bank's zone.
type Statement struct {
	Account     id.Account
	AccountName string
	Holder      Counterparty
	Currency    money.Currency
	Zone        *time.Location

	From, To, AsOf time.Time
	Final          bool // the period can gain no more entries

	Opening, Closing money.Amount
	Entries          []Entry // oldest first
}

// Change returns what an entry adds to its account's balance.
func (e Entry) Change() money.Amount {
	if e.Direction == "debit" {
		return -e.Amount
	}
	return e.Amount
}

// Check returns an error unless the statement has every entry of a span, and each leads to the balance after it.
func (s Statement) Check(span Span) error {
	balance := s.Opening
	for i, e := range s.Entries {
		if balance += e.Change(); e.SequenceNo != span.First+int64(i) || e.BalanceAfter != balance {
			return fmt.Errorf("entry %d of %s does not follow from the one before it", e.SequenceNo, s.Account)
		}
	}
	if int64(len(s.Entries)) != span.Len() || balance != s.Closing {
		return fmt.Errorf("the entries of %s do not lead to its closing balance", s.Account)
	}
	return nil
}
