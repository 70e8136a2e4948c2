package ledger

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// MaxLegs is the most legs that one posting can have. Their sum cannot overflow.
const MaxLegs = 100

// Leg is one debit or credit of a posting.
type Leg struct {
	Account   id.Account
	Direction Direction
	Amount    money.Amount
	// Releases is how much of the account's held money is freed just before the leg is
	// applied. That is how a debit spends a hold.
	Releases money.Amount
}

// Move returns the two legs that take an amount from one account to another.
func Move(from, to id.Account, amount money.Amount) []Leg {
	return []Leg{{Account: from, Direction: Debit, Amount: amount}, {Account: to, Direction: Credit, Amount: amount}}
}

// Posting is a transaction with its entries, ready to be stored.
type Posting struct {
	Transaction Transaction
	Entries     []Entry // one for each leg, in the same order
}

// Post is the only way in which a balance changes. It applies all of the legs, in order, and
// returns the posting and its accounts as they are afterwards; or it refuses, and applies none.
// An account may be in several legs, and a customer's has to cover each debit when its turn comes.
//
// A refusal is a *problem.Error. Any other error means that the caller has a bug.
func Post(t Transaction, legs []Leg, accountOf func(id.Account) Account) (Posting, []Account, error) {
	if err := checkWellFormed(t, legs); err != nil {
		return Posting{}, nil, fmt.Errorf("transaction %s, a %s, is malformed: %w", t.ID, t.Kind, err)
	}
	accounts := make([]Account, 0, len(legs))
	for _, leg := range legs {
		if indexOf(accounts, leg.Account) < 0 {
			accounts = append(accounts, accountOf(leg.Account))
		}
	}
	if err := checkAccounts(t, accounts); err != nil {
		return Posting{}, nil, err
	}
	posting := Posting{Transaction: t, Entries: make([]Entry, len(legs))}
	for i, leg := range legs {
		var err error
		account := &accounts[indexOf(accounts, leg.Account)]
		if *account, posting.Entries[i], err = account.apply(t, leg); err != nil {
			return Posting{}, nil, err
		}
	}
	return posting, accounts, nil
}

func indexOf(accounts []Account, wanted id.Account) int {
	return slices.IndexFunc(accounts, func(a Account) bool { return a.ID == wanted })
}

func checkWellFormed(t Transaction, legs []Leg) error {
	if (t.Kind == Reversal) == t.Reverses.IsZero() {
		return errors.New("a reversal must name its original, and no other kind may")
	}
	if len(legs) < 2 || len(legs) > MaxLegs {
		return fmt.Errorf("it has %d legs, and must have 2 to %d", len(legs), MaxLegs)
	}
	var sum money.Amount
	for _, leg := range legs {
		if !leg.Amount.Movable() || (leg.Direction != Debit && leg.Direction != Credit) {
			return fmt.Errorf("it has a leg of %d whose direction is %q", leg.Amount, leg.Direction)
		}
		sum += leg.change()
	}
	if sum != 0 {
		return fmt.Errorf("its credits and debits differ by %d", sum)
	}
	return nil
}

func checkAccounts(t Transaction, accounts []Account) error {
	switch {
	case len(accounts) < 2:
		return ErrSameAccount
	case slices.ContainsFunc(accounts, func(a Account) bool { return a.Status == Closed }):
		return ErrAccountInactive
	case slices.ContainsFunc(accounts, func(a Account) bool { return a.Currency != t.Currency }):
		return ErrCurrencyMismatch
	}
	return nil
}

// change returns what the leg adds to its account's balance.
func (l Leg) change() money.Amount {
	if l.Direction == Debit {
		return -l.Amount
	}
	return l.Amount
}

// apply returns the account after one leg, and the entry that records it.
func (a Account) apply(t Transaction, leg Leg) (_ Account, _ Entry, err error) {
	if leg.Releases != 0 {
		if a, err = a.Release(leg.Releases, t.At); err != nil {
			return Account{}, Entry{}, err
		}
	}
	balance, fits := a.Balance.Add(leg.change())
	switch {
	case !fits:
		return Account{}, Entry{}, ErrBalanceOverflow
	case a.BelongsToBank():
	case balance < a.Reserved:
		return Account{}, Entry{}, ErrInsufficientFunds
	case balance > money.MaxAmount:
		return Account{}, Entry{}, ErrBalanceOverflow
	}
	a.Balance = balance
	a.LastSequence++
	a = a.changed(t.At)
	return a, Entry{
		Transaction: t.ID, Account: a.ID, Direction: leg.Direction, Amount: leg.Amount,
		Sequence: a.LastSequence, BalanceAfter: balance, At: a.UpdatedAt,
	}, nil
}
