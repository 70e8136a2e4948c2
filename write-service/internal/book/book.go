// Package book is the part of the bank that one commit works on: the rows that
// it has locked, and what its commands have done to them. It does no I/O.
// Package groupcommit fills a Book from PostgreSQL, and writes it back.
package book

import (
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Command is anything that moves or holds money, or changes who may.
type Command interface {
	// Need adds the rows that Decide will look at.
	Need(*Needs)

	// Decide makes the command's changes to the book, and keeps its result in the
	// command. It sees what the commands before it in the batch did. It runs
	// again, on a fresh book, if the batch is retried.
	//
	// A *problem.Error is an answer: the batch commits, with whatever Decide put
	// in the book, such as the audit record of the refusal. Any other error is a
	// bug, and none of the command's changes are kept.
	Decide(*Book) error
}

// ErrNeedsMore is the answer of a command that has changed nothing, and has learnt
// of more rows that it needs. Locks are taken in one order, so it runs again.
var ErrNeedsMore = problem.New(problem.Unavailable, "unavailable", problem.ErrUnavailable.Detail)

// Needs lists rows to lock and read. Rows that do not exist are left out of the book.
type Needs struct {
	Customers      []id.Customer
	Accounts       []id.Account
	AccountNumbers []string
	Transfers      []id.Transfer
	Approvals      []id.Approval

	// These are only read. The lock of whoever they belong to guards them.
	Devices     []id.Device
	DevicesOf   []id.Customer // all that they have ever had, with their keys
	EscrowsTo   []id.Account  // those that are held
	Keys        []transfer.Key
	UETRs       []transfer.UETR // of credits
	Recipients  []limit.Pair
	Delegations []id.Account // those in force
	Reviews     []id.Review
	OpenItems   []id.Account // every item of their owners; only those of an account that is locked may be changed

	// Addresses have no owner to lock. Their counters are read as they stand, and
	// what a batch adds to them is added to whatever they are by then.
	Addresses []string
}

// Book holds rows by value: a command changes a copy, and puts it back when it
// knows that all of its steps have worked.
type Book struct {
	// Now is the database's time once every lock was held. It has been checked
	// against the process's own count, so no command runs while that clock is wrong.
	Now time.Time
	// Terms are the operating mode at that time.
	Terms mode.Terms

	Customers Table[id.Customer, customer.Customer]
	Devices   Table[id.Device, customer.Device]
	Accounts  Table[id.Account, ledger.Account]
	Transfers Table[id.Transfer, transfer.Transfer]
	Approvals Table[id.Approval, approval.Approval]

	Recipients  Table[limit.Pair, limit.Recipient]
	Delegations Table[id.Delegation, customer.Delegation]
	Reviews     Table[id.Review, risk.Review]
	OpenItems   Table[id.OpenItem, openitem.Item]
	Addresses   Table[risk.AddressRule, risk.AddressCounter]

	Postings []ledger.Posting
	Audit    []audit.Event

	accountByNumber map[string]id.Account
	transferByKey   map[transfer.Key]id.Transfer
	creditByUETR    map[transfer.UETR]id.Transfer
	traceparents    map[fmt.Stringer][]string // by a row's id; nil unless a command is Traced
}

// New returns an empty book.
func New() *Book {
	b := &Book{Terms: mode.Terms{Mode: mode.Normal}, accountByNumber: map[string]id.Account{}, transferByKey: map[transfer.Key]id.Transfer{}}
	b.Customers.keyOf = func(c customer.Customer) id.Customer { return c.ID }
	b.Devices.keyOf = func(d customer.Device) id.Device { return d.ID }
	b.Approvals.keyOf = func(a approval.Approval) id.Approval { return a.ID }
	b.Accounts.keyOf = func(a ledger.Account) id.Account { return a.ID }
	b.Accounts.index = func(a ledger.Account) { b.accountByNumber[a.Number] = a.ID }
	b.Transfers.keyOf = func(t transfer.Transfer) id.Transfer { return t.ID }
	b.creditByUETR = map[transfer.UETR]id.Transfer{}
	b.Transfers.index = func(t transfer.Transfer) {
		if b.transferByKey[t.Key] = t.ID; t.Sender != nil && t.Sender.UETR != "" {
			b.creditByUETR[t.Sender.UETR] = t.ID
		}
	}
	b.Recipients.keyOf = func(r limit.Recipient) limit.Pair { return r.Pair }
	b.Delegations.keyOf = func(d customer.Delegation) id.Delegation { return d.ID }
	b.Reviews.keyOf = func(r risk.Review) id.Review { return r.ID }
	b.OpenItems.keyOf = func(i openitem.Item) id.OpenItem { return i.ID }
	b.Addresses.keyOf = func(c risk.AddressCounter) risk.AddressRule { return c.AddressRule }
	return b
}

// AccountNumbered returns the account that has a number.
func (b *Book) AccountNumbered(number string) (ledger.Account, bool) {
	return b.Accounts.Get(b.accountByNumber[number])
}

// TransferKeyed returns the transfer that has used a key.
func (b *Book) TransferKeyed(key transfer.Key) (transfer.Transfer, bool) {
	return b.Transfers.Get(b.transferByKey[key])
}

// CreditNamed returns the credit that has a UETR.
func (b *Book) CreditNamed(uetr transfer.UETR) (transfer.Transfer, bool) {
	return b.Transfers.Get(b.creditByUETR[uetr])
}

// DelegatesOf returns an account's delegations that are in force, by delegate.
func (b *Book) DelegatesOf(account id.Account) map[id.Customer]customer.Delegation {
	inForce := map[id.Customer]customer.Delegation{}
	for d := range b.Delegations.All() {
		if d.Account == account && d.RevokedAt == nil {
			inForce[d.Delegate] = d
		}
	}
	return inForce
}

// DevicesOf returns every device of a customer whom Needs.DevicesOf names.
func (b *Book) DevicesOf(owner id.Customer) (devices []customer.Device) {
	for d := range b.Devices.All() {
		if d.Customer == owner {
			devices = append(devices, d)
		}
	}
	return devices
}

// AwaitsEscrow reports whether money is held for an account that Needs.EscrowsTo names.
func (b *Book) AwaitsEscrow(account id.Account) bool {
	for t := range b.Transfers.All() {
		if t.Hold == transfer.Escrow && t.DestinationAccount == account && t.Scheduled() {
			return true
		}
	}
	return false
}

// CountOf returns how many of the rows that needs would lock are in the book.
func (b *Book) CountOf(needs Needs) int {
	count := b.Customers.count(needs.Customers...) + b.Accounts.count(needs.Accounts...) +
		b.Transfers.count(needs.Transfers...) + b.Approvals.count(needs.Approvals...)
	for _, number := range needs.AccountNumbers {
		count += b.Accounts.count(b.accountByNumber[number])
	}
	return count
}

// Post enters a posting, with the accounts that it changes.
func (b *Book) Post(posting ledger.Posting) {
	b.Accounts.Put(posting.From)
	b.Accounts.Put(posting.To)
	b.Postings = append(b.Postings, posting)
}

// Record adds to the audit trail.
func (b *Book) Record(event audit.Event) { b.Audit = append(b.Audit, event) }

// Note is the command that only adds to the audit trail.
type Note audit.Event

// Need implements Command.
func (Note) Need(*Needs) {}

// Decide implements Command.
func (n Note) Decide(b *Book) error {
	b.Record(audit.Event(n))
	return nil
}
