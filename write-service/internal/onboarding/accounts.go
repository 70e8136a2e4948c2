package onboarding

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
)

var errEscrowPending = problem.New(problem.Conflict, "escrow_pending", "An escrow is held for this account. It has to be paid or cancelled before the account closes.")

// OpenAccount is the command that gives a customer a new, empty account, unless one already has its id.
type OpenAccount struct {
	Act      audit.Act
	ID       id.Account
	Owner    id.Customer
	Currency money.Currency
	Numbers  []string // the account takes the first that is free

	Account ledger.Account
}

// DrawNumbers returns a few 12-digit account numbers. They are random, so that
// neither a typing slip nor counting up leads to someone's account.
func DrawNumbers() []string {
	const first, count = 100_000_000_000, 900_000_000_000
	numbers := make([]string, 3)
	for i := range numbers {
		var random [8]byte
		rand.Read(random[:])
		numbers[i] = strconv.FormatUint(first+binary.BigEndian.Uint64(random[:])%count, 10)
	}
	return numbers
}

// Need implements book.Command.
func (c *OpenAccount) Need(needs *book.Needs) {
	needs.Customers = append(needs.Customers, c.Owner)
	needs.Accounts = append(needs.Accounts, c.ID)
	needs.AccountNumbers = append(append(needs.AccountNumbers, c.Numbers...), ledger.FundingNumber(c.Currency))
}

// Decide implements book.Command.
func (c *OpenAccount) Decide(b *book.Book) error {
	owner, found := b.Customers.Get(c.Owner)
	if !found {
		return problem.Missing("customer")
	}
	if existing, repeated := b.Accounts.Get(c.ID); repeated {
		c.Account = existing
		b.Record(c.Act.Allowed(map[string]id.Account{"account_id": c.ID}))
		return nil
	}
	if _, kept := b.AccountNumbered(ledger.FundingNumber(c.Currency)); !kept {
		return problem.Field("currency", "is not one that this bank keeps")
	}
	free := slices.IndexFunc(c.Numbers, func(number string) bool {
		_, taken := b.AccountNumbered(number)
		return !taken
	})
	if free < 0 {
		return errors.New("every account number that was drawn is taken")
	}
	c.Account = ledger.Open(c.ID, owner.ID, c.Numbers[free], c.Currency, b.Now)
	owner, err := owner.WithAccount(c.Account.ID)
	if err != nil {
		return err
	}
	b.Accounts.Put(c.Account)
	b.Customers.Put(owner)
	b.Record(c.Act.Allowed(map[string]id.Account{"account_id": c.Account.ID}))
	return nil
}

// SetAccountStatus is the command that freezes, unfreezes or closes an account.
type SetAccountStatus struct {
	Act    audit.Act
	ID     id.Account
	Status ledger.Status

	Account ledger.Account
}

// Need implements book.Command.
func (c *SetAccountStatus) Need(needs *book.Needs) {
	needs.Accounts = append(needs.Accounts, c.ID)
	if c.Status == ledger.Closed {
		needs.EscrowsTo = append(needs.EscrowsTo, c.ID)
		needs.OpenItems = append(needs.OpenItems, c.ID)
	}
}

// Decide implements book.Command.
func (c *SetAccountStatus) Decide(b *book.Book) (err error) {
	account, found := b.Accounts.Get(c.ID)
	if !found || account.BelongsToBank() {
		return problem.Missing("account")
	}
	if c.Status == ledger.Closed && account.Status != ledger.Closed {
		if err := checkNothingPending(b, c.ID); err != nil {
			return err
		}
	}
	if c.Account, err = account.WithStatus(c.Status, b.Now); err != nil {
		return err
	}
	b.Accounts.Put(c.Account)
	b.Record(c.Act.Allowed(nil))
	return nil
}

// checkNothingPending accepts an account that no money is due into or out of.
func checkNothingPending(b *book.Book, account id.Account) error {
	if b.AwaitsEscrow(account) {
		return errEscrowPending
	}
	for item := range b.OpenItems.All() {
		if item.Owed() && item.Account == account {
			return openitem.ErrOwes
		}
	}
	return nil
}
