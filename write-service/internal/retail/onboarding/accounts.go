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
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

var errEscrowPending = problem.New(problem.Conflict, "escrow_pending", "An escrow is held for this account. It has to be paid or cancelled before the account closes.")

// OpenAccount is the command that gives a customer a new, empty account, unless one already has its id.
type OpenAccount struct {
	Act      audit.Act
	ID       id.Account
	Owner    id.Customer
	Currency money.Currency
	Numbers  []string // the account takes the first that is free
	PotName  string   // if the customer is opening it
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
	book.Customers.Need(needs, c.Owner)
	book.Accounts.Need(needs, c.ID)
	book.AccountsByNumber.Need(needs, c.Numbers...)
	book.NeedBankAccounts(needs, c.Currency, ledger.FundingAccount)
}

// Decide implements book.Command.
func (c *OpenAccount) Decide(b *book.Book) (ledger.Account, error) {
	owner, found := book.Customers.Find(b, c.Owner)
	if !found {
		return ledger.Account{}, problem.Missing("customer")
	}
	if existing, repeated := book.Accounts.Find(b, c.ID); repeated {
		b.Record(c.Act.Allowed(map[string]id.Account{"account_id": c.ID}))
		return existing, nil
	}
	if _, kept := book.AccountsByNumber.Find(b, ledger.FundingAccount.Number(c.Currency)); !kept {
		return ledger.Account{}, problem.Field("currency", "is not one that this bank keeps")
	}
	free := slices.IndexFunc(c.Numbers, func(number string) bool {
		_, taken := book.AccountsByNumber.Find(b, number)
		return !taken
	})
	if free < 0 {
		return ledger.Account{}, errors.New("every account number that was drawn is taken")
	}
	account := ledger.Open(c.ID, owner.ID, c.Numbers[free], c.Currency, b.Now)
	account.Name, account.Pot = c.PotName, c.PotName != ""
	owner, err := owner.WithAccount(account.ID)
	if err != nil {
		return ledger.Account{}, err
	}
	book.Accounts.Put(b, account)
	book.Customers.Put(b, owner)
	b.Record(c.Act.Allowed(map[string]id.Account{"account_id": account.ID}))
	return account, nil
}

// SetAccountStatus is the command that freezes, unfreezes or closes an account.
type SetAccountStatus struct {
	Act    audit.Act
	ID     id.Account
	Status ledger.Status
}

// Need implements book.Command.
func (c *SetAccountStatus) Need(needs *book.Needs) {
	book.Accounts.Need(needs, c.ID)
	if c.Status == ledger.Closed {
		book.EscrowsByPayee.Need(needs, c.ID)
		book.OpenItemsByAccount.Need(needs, c.ID)
	}
}

// Decide implements book.Command.
func (c *SetAccountStatus) Decide(b *book.Book) (_ ledger.Account, err error) {
	account, found := book.Accounts.Find(b, c.ID)
	if !found || account.BelongsToBank() {
		return ledger.Account{}, problem.Missing("account")
	}
	if c.Status == ledger.Closed && account.Status != ledger.Closed {
		if err := checkNothingPending(b, c.ID); err != nil {
			return ledger.Account{}, err
		}
	}
	if account, err = account.WithStatus(c.Status, b.Now); err != nil {
		return ledger.Account{}, err
	}
	book.Accounts.Put(b, account)
	b.Record(c.Act.Allowed(nil))
	return account, nil
}

// checkNothingPending accepts an account that no money is due into or out of.
func checkNothingPending(b *book.Book, account id.Account) error {
	if awaitsEscrow(b, account) {
		return errEscrowPending
	}
	if slices.ContainsFunc(book.OpenItemsByAccount.All(b, account), openitem.Item.Owed) {
		return openitem.ErrOwes
	}
	return nil
}

// awaitsEscrow reports whether an escrow's money is held for an account.
func awaitsEscrow(b *book.Book, account id.Account) bool {
	return slices.ContainsFunc(book.EscrowsByPayee.All(b, account), transfer.Transfer.Scheduled)
}
