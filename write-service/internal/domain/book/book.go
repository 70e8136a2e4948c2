// Package book is the part of the bank that one commit works on: the rows that it has
// locked or read, and what its commands have done to them. It does no I/O.
// Package groupcommit fills a Book from PostgreSQL, and writes it back.
//
// command.go says what a command is, and tables.go lists the rows that it can use.
package book

import (
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Book holds rows by value: a command changes a copy, and puts it back when it
// knows that all of its steps have worked.
type Book struct {
	// Now is the database's time once every lock was held. It has been checked
	// against the process's own count, so no command runs while that clock is wrong.
	Now time.Time
	// Terms are the operating mode at that time.
	Terms mode.Terms
	// Traceparent names the span of the running command, if its request is being traced.
	Traceparent string

	// Stripe chooses among accounts of the bank's own that serve one purpose. Commits that may overlap have different ones.
	Stripe int

	// ArchivedKeys and ArchivedUETRs have the transfers that TransfersByKey and CreditsByUETR
	// would have found, if their periods had not been detached.
	ArchivedKeys  map[transfer.Key]transfer.Archived
	ArchivedUETRs map[transfer.UETR]transfer.Archived

	tables  []any // for each Table, its *changeLog
	indexes []any // for each Index, its map of entries

	turns int // how many commands have been run
	turn  int // the number of the running command, from 1; zero between commands

	stages       []Stage // the last is the one that changes are added to
	audit        []audit.Event
	traceparents map[any][]string // by the key of a row that traced commands changed
}

// New returns an empty book.
func New() *Book {
	b := &Book{Terms: mode.Terms{Mode: mode.Normal}, tables: make([]any, tableCount), indexes: make([]any, len(Lookups))}
	b.beginStage()
	return b
}

// Post applies a transaction's legs to their accounts: all of them, or none and returns why.
// Every movement of money goes through it.
func (b *Book) Post(transaction ledger.Transaction, legs []ledger.Leg) error {
	posting, accounts, err := ledger.Post(transaction, legs, func(account id.Account) ledger.Account { return Accounts.Get(b, account) })
	if err != nil {
		return err
	}
	for _, account := range accounts {
		Accounts.Put(b, account)
	}
	stage := &b.stages[len(b.stages)-1]
	stage.Postings = append(stage.Postings, posting)
	return nil
}

// Transactions returns those that the commands have posted.
func (b *Book) Transactions() (posted []*ledger.Transaction) {
	for _, stage := range b.stages {
		posted = slices.Grow(posted, len(stage.Postings))
		for i := range stage.Postings {
			posted = append(posted, &stage.Postings[i].Transaction)
		}
	}
	return posted
}

// Record adds to the audit trail.
func (b *Book) Record(event audit.Event) { b.audit = append(b.audit, event) }

// Audit returns what the commands have recorded.
func (b *Book) Audit() []audit.Event { return b.audit }

// TraceparentsOf returns the spans of the traced commands that changed the row with an id.
func (b *Book) TraceparentsOf(id fmt.Stringer) []string { return b.traceparents[id] }

func (b *Book) noteTrace(key any) {
	if b.traceparents == nil {
		b.traceparents = map[any][]string{}
	}
	if !slices.Contains(b.traceparents[key], b.Traceparent) {
		b.traceparents[key] = append(b.traceparents[key], b.Traceparent)
	}
}
