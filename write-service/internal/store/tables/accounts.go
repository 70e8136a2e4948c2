package tables

import (
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// Accounts is the table of balances: the customers', and the bank's own.
var Accounts = describe("accounts", "account", byID,
	identifier("id", func(a *ledger.Account) *id.Account { return &a.ID }),
	identifier("owner_id", func(a *ledger.Account) *id.Customer { return &a.Owner }).fixed(),
	text("number", func(a *ledger.Account) *string { return &a.Number }).fixed(),
	text("type", func(a *ledger.Account) *ledger.AccountType { return &a.Type }).fixed(),
	text("currency", func(a *ledger.Account) *money.Currency { return &a.Currency }).fixed(),
	text("status", func(a *ledger.Account) *ledger.Status { return &a.Status }),
	text("name", func(a *ledger.Account) *string { return &a.Name }),
	plain("pot", "boolean", func(a *ledger.Account) *bool { return &a.Pot }).fixed(),
	bigint("ledger_balance", func(a *ledger.Account) *money.Amount { return &a.Balance }),
	bigint("reserved_amount", func(a *ledger.Account) *money.Amount { return &a.Reserved }),
	bigint("version", func(a *ledger.Account) *int64 { return &a.Version }),
	bigint("last_sequence_no", func(a *ledger.Account) *int64 { return &a.LastSequence }),
	plain("updated_at", "timestamptz", func(a *ledger.Account) *time.Time { return &a.UpdatedAt }),
)

var (
	// An account opens empty, with only these columns. Whatever else its batch did to it follows as an update.
	openAccounts = Accounts.insert("id", "owner_id", "number", "type", "currency", "name", "pot", "updated_at")
	listOnOwners = Accounts.handWritten(`
		UPDATE customers SET account_ids = account_ids || opened.ids
		FROM (SELECT owner_id, array_agg(id ORDER BY place) AS ids
		      FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS account (id, owner_id, place) GROUP BY owner_id) AS opened
		WHERE customers.id = opened.owner_id`, "id", "owner_id")

	renameAccounts = Accounts.update("name") // apart, so that a transfer does not pay for sending it
	updateAccounts = Accounts.updateAllBut(renameAccounts)
)

var accountsInBatch = inBatch{
	// One query for both look-ups, so that all the rows are locked in one order.
	lock: &load{[]book.Lookup{book.Accounts.Index, book.AccountsByNumber}, func(pipeline *pgx.Batch, b *book.Book, locking Locking) {
		if ids, numbers := book.Accounts.Wanted(b), book.AccountsByNumber.Wanted(b); len(ids)+len(numbers) > 0 {
			// The same order, but not one that the primary key has. A plan for a small table would read that whole index to save the sort.
			inOrder := strings.Replace(string(locking), "ORDER BY id", "ORDER BY uuid_send(id)", 1)
			queueLoad(pipeline, b, book.Accounts, Accounts, `WHERE id = ANY($1) OR number = ANY($2)`+inOrder, ids, numbers)
		}
	}},
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		changes := book.Accounts.ChangesIn(stage)
		openAccounts.queue(pipeline, added(changes))
		listOnOwners.queue(pipeline, openedForOldCustomers(stage))
		renameAccounts.queue(pipeline, rowsWhere(changes, func(before, after *ledger.Account) bool { return before != nil && before.Name != after.Name }))
		queuePostings(pipeline, stage.Postings, rowsWhere(changes, func(_, after *ledger.Account) bool { return !after.Untouched() }))
	},
}

// openedForOldCustomers leaves out the accounts of a customer who is new too, and is stored with the list of them.
func openedForOldCustomers(stage book.Stage) []*ledger.Account {
	isNew := map[id.Customer]bool{}
	for _, c := range added(book.Customers.ChangesIn(stage)) {
		isNew[c.ID] = true
	}
	return rowsWhere(book.Accounts.ChangesIn(stage), func(before, after *ledger.Account) bool { return before == nil && !isNew[after.Owner] })
}
