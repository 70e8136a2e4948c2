// Package ledgerscan reads all of the ledger's transactions and transfers for verification, a page at
// a time. It assumes nothing of the rows, which may have been forged. The two queries are written by
// hand because they share their last columns, which are in terms.sql.
package ledgerscan

import (
	"context"
	_ "embed"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

var (
	//go:embed terms.sql
	termsSQL string
	//go:embed transactions.sql
	transactionsSQL string
	//go:embed transfers.sql
	transfersSQL string
)

func withTerms(query string) string { return strings.Replace(query, "{terms}", "\n"+termsSQL, 1) }

// Terms is all of a transfer that decides which transactions it should have.
type Terms struct {
	Status              transfer.Status
	Rail                transfer.Rail
	Currency            money.Currency
	Amount, Fee         money.Amount
	Source, Destination id.Account
	PostedBy            id.Transaction

	Receivable   money.Amount // what the bank lent the sender
	SourceClosed bool         // the source takes no entry, and had no advance before it closed

	// The transfer's record of its refund. Without one, a return went to whoever paid, and repaid all that was lent.
	HasRefund, Suspended bool
	Repaid, Recovered    money.Amount
}

// Transaction is a ledger transaction with its entries, and the terms of its transfer.
type Transaction struct {
	ID       id.Transaction
	Exists   bool // false if only entries name it
	Transfer id.Transfer
	Kind     ledger.Kind
	Currency money.Currency
	Reverses id.Transaction

	// These three have an element for each entry. Legs puts them together.
	Accounts   []id.Account
	Directions []ledger.Direction
	Amounts    []money.Amount

	Sum         string // credits less debits, which may not fit an integer
	OneCommit   bool   // the entries were written by the transaction's commit
	OneCurrency bool   // their accounts exist, and are in the transaction's currency
	OneTime     bool   // they have the transaction's time

	HasTransfer bool
	Terms
}

// Legs returns the transaction's entries, in no particular order.
func (x Transaction) Legs() []ledger.Leg {
	legs := make([]ledger.Leg, len(x.Accounts))
	for i := range legs {
		legs[i] = ledger.Leg{Account: x.Accounts[i], Direction: x.Directions[i], Amount: x.Amounts[i]}
	}
	return legs
}

// Transactions returns the transactions that a range of commits wrote, or wrote entries of.
func Transactions(ctx context.Context, db postgres.Querier, commits sealedrows.Range) ([]Transaction, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[Transaction], withTerms(transactionsSQL), commits.From, commits.To)
}

// Transfer is a transfer's terms, and the transactions that it has.
type Transfer struct {
	ID       id.Transfer
	LastStep transfer.Status

	// These two have an element for each transaction.
	Kinds        []ledger.Kind
	Transactions []id.Transaction

	RightRecipient bool // the destination account has the number that was asked for
	Terms
}

// Transfers returns the transfers of attached periods that have some ids, which are in order. Unless
// anywhere is true, it passes over the periods that ended before the first of those ids was made.
func Transfers(ctx context.Context, db postgres.Querier, ids [][16]byte, anywhere bool) ([]Transfer, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[Transfer], withTerms(transfersSQL), ids, !anywhere)
}

// IDs returns the ids of a table's rows in order, starting with first.
func IDs(ctx context.Context, db postgres.Querier, table string, first [16]byte, limit int) ([][16]byte, error) {
	return postgres.All(ctx, db, pgx.RowTo[[16]byte], `SELECT id FROM `+pgx.Identifier{table}.Sanitize()+` WHERE id >= $1 ORDER BY id LIMIT $2`, first, limit)
}
