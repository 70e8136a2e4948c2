package tables

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

// transactionRow is a ledger transaction, with the audit record that it carries, if any.
type transactionRow struct {
	*ledger.Transaction
	record audittrail.Carried
}

// thisCommit is the default of written_by, worked out once for a statement and not for each row.
const thisCommit = "(SELECT cached_commit_number())"

// Transactions are only ever added, and no command reads them.
var insertTransactions = describe("ledger_transactions", "transaction", byID,
	identifier("id", func(t *transactionRow) *id.Transaction { return &t.ID }),
	identifier("transfer_id", func(t *transactionRow) *id.Transfer { return &t.Transfer }),
	text("kind", func(t *transactionRow) *ledger.Kind { return &t.Kind }),
	text("currency", func(t *transactionRow) *money.Currency { return &t.Currency }),
	plain("effective_at", "timestamptz", func(t *transactionRow) *time.Time { return &t.At }),
	identifier("reverses", func(t *transactionRow) *id.Transaction { return &t.Reverses }),

	derived("audit_hash", "bytea", func(t *transactionRow) any { return t.record.Hash }),
	derived("audit_actor", "bytea", func(t *transactionRow) any { return t.record.ActorToken }),
	derived("audit_correlation", "text", func(t *transactionRow) any { return t.record.CorrelationID }),
	derived("audit_session", "text", func(t *transactionRow) any { return t.record.Session }),
	derived("audit_details", "json", func(t *transactionRow) any { return t.record.Details }),
).insert().withConstants("written_by", thisCommit)

// QueueTransactions adds the statement that stores some ledger transactions, and the audit records that they carry.
func QueueTransactions(pipeline *pgx.Batch, transactions []*ledger.Transaction, carried map[id.Transaction]audittrail.Carried) {
	rows := make([]*transactionRow, len(transactions))
	for i, t := range transactions {
		rows[i] = &transactionRow{t, carried[t.ID]}
	}
	insertTransactions.queue(pipeline, rows)
}
