package tables

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// Entries are only ever added, and no command reads them.
var (
	insertEntries = describe("ledger_entries", "entry", []string{"account_id", "sequence_no"},
		identifier("account_id", func(e *ledger.Entry) *id.Account { return &e.Account }),
		bigint("sequence_no", func(e *ledger.Entry) *int64 { return &e.Sequence }),
		identifier("transaction_id", func(e *ledger.Entry) *id.Transaction { return &e.Transaction }),
		text("direction", func(e *ledger.Entry) *ledger.Direction { return &e.Direction }),
		bigint("amount", func(e *ledger.Entry) *money.Amount { return &e.Amount }),
		bigint("balance_after", func(e *ledger.Entry) *money.Amount { return &e.BalanceAfter }),
		plain("posted_at", "timestamptz", func(e *ledger.Entry) *time.Time { return &e.At }),
	).insert().withConstants("written_by", thisCommit)

	insertPostdated = describe("postdated_entries", "entry", []string{"account_id", "sequence_no"},
		identifier("account_id", func(e *ledger.Entry) *id.Account { return &e.Account }),
		bigint("sequence_no", func(e *ledger.Entry) *int64 { return &e.Sequence }),
		plain("effective_at", "timestamptz", func(e *ledger.Entry) *time.Time { return &e.At }),
	).insert()
)

// Entries and balances are written by one statement, so that the triggers at its end can hold each to the other.
var enterAndUpdateBalances = "WITH entered AS (" + insertEntries.sql + ") " + updateAccounts.after(len(insertEntries.columns))

// queuePostings writes the entries of some postings, and the accounts that they or anything else have changed.
func queuePostings(pipeline *pgx.Batch, postings []ledger.Posting, accounts []*ledger.Account) {
	entries := make([]*ledger.Entry, 0, 2*len(postings))
	for i := range postings {
		for j := range postings[i].Entries {
			entries = append(entries, &postings[i].Entries[j])
		}
	}
	insertPostdated.queue(pipeline, postdated(postings))
	if len(accounts) > 0 {
		pipeline.Queue(enterAndUpdateBalances, append(insertEntries.arguments(entries), updateAccounts.arguments(accounts)...)...)
	}
}

// postdated returns the entries that bear a later time than their transaction, each with the transaction's time in place of its own.
func postdated(postings []ledger.Posting) (entries []*ledger.Entry) {
	for _, posting := range postings {
		for _, entry := range posting.Entries {
			if entry.At.After(posting.Transaction.At) {
				entries = append(entries, &ledger.Entry{Account: entry.Account, Sequence: entry.Sequence, At: posting.Transaction.At})
			}
		}
	}
	return entries
}
