package groupcommit

import (
	_ "embed"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/outbox"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	//go:embed sql/add_customers.sql
	addCustomers string
	//go:embed sql/update_customers.sql
	updateCustomers string
	//go:embed sql/add_devices.sql
	addDevices string
	//go:embed sql/update_devices.sql
	updateDevices string
	//go:embed sql/add_accounts.sql
	addAccounts string
	//go:embed sql/add_transactions.sql
	addTransactions string
	//go:embed sql/post.sql
	post string
	//go:embed sql/add_transfers.sql
	addTransfers string
	//go:embed sql/update_transfers.sql
	updateTransfers string
	//go:embed sql/keep_agenda.sql
	keepAgenda string
	//go:embed sql/update_approvals.sql
	updateApprovals string
)

// writes returns the statements that store a book's changes: one for each table,
// however many rows. Their events and audit records are among them.
func writes(b *book.Book, trail audit.Trail) (*pgx.Batch, error) {
	pipeline := &pgx.Batch{}

	write(pipeline, addCustomers, b.Customers.Added(), func(c customer.Customer) []any {
		return []any{c.ID, c.Name, int64(c.Limits.PerTransfer), int64(c.Limits.Daily), c.Usage.Day, c.Version}
	})
	write(pipeline, addDevices, b.Devices.Added(), func(d customer.Device) []any {
		return []any{d.ID, d.Customer, []byte(d.Key), d.Version}
	})
	write(pipeline, updateDevices, b.Devices.Updated(), func(d customer.Device) []any {
		return []any{d.ID, d.Revoked, d.RevokedSessions, d.Version}
	})
	write(pipeline, addAccounts, b.Accounts.Added(), func(a ledger.Account) []any {
		return []any{a.ID, a.Owner, a.Number, string(a.Currency), a.UpdatedAt}
	})
	write(pipeline, updateCustomers, b.Customers.Updated(), func(c customer.Customer) []any {
		return []any{c.ID, int64(c.Limits.PerTransfer), int64(c.Limits.Daily), c.Usage.Day, int64(c.Usage.Amount), c.Version, c.ChecksRestoredAt}
	})
	writeTransfers(pipeline, b)
	writeLedger(pipeline, b)
	write(pipeline, updateApprovals, b.Approvals.Updated(), func(a approval.Approval) []any {
		return []any{a.ID, string(a.Status), a.DecidedBy, a.DecidedAt, a.Transfer}
	})

	if err := outbox.Append(pipeline, b); err != nil {
		return nil, err
	}
	return pipeline, trail.Append(pipeline, b.Now, b.Audit...)
}

func writeTransfers(pipeline *pgx.Batch, b *book.Book) {
	write(pipeline, addTransfers, b.Transfers.Added(), func(t transfer.Transfer) []any {
		reference, network := t.NetworkColumns()
		return []any{
			t.ID, [16]byte(t.Key.Caller), t.Key.Text, t.Hash[:],
			t.Source, t.Destination.BankCode, t.Destination.AccountNumber, int64(t.Amount), string(t.Currency), t.Memo,
			string(t.Rail), t.DestinationAccount, t.Transaction, t.SourceVersion, t.UsageDay,
			string(t.Status()), t.Steps, t.CreatedAt, t.UpdatedAt,
			t.Sender, t.NextActionAt, reference, network,
		}
	})
	write(pipeline, updateTransfers, b.Transfers.Updated(), func(t transfer.Transfer) []any {
		reference, network := t.NetworkColumns()
		return []any{t.ID, string(t.Status()), t.Steps, t.Transaction, t.SourceVersion, t.UpdatedAt, t.NextActionAt, reference, network, string(t.Attention)}
	})
	var rescheduled []transfer.Transfer
	for before, t := range b.Transfers.Changes() {
		if before.NextActionAt != t.NextActionAt { // a new time is a new pointer
			rescheduled = append(rescheduled, t)
		}
	}
	write(pipeline, keepAgenda, rescheduled, func(t transfer.Transfer) []any {
		return []any{t.ID, t.NextActionAt, t.CreatedAt, int64(t.Amount), t.Destination.BankCode}
	})
}

func writeLedger(pipeline *pgx.Batch, b *book.Book) {
	write(pipeline, addTransactions, b.Postings, func(p ledger.Posting) []any {
		t := p.Transaction
		return []any{t.ID, t.Transfer, string(t.Kind), string(t.Currency), t.At, t.Reverses}
	})
	accounts := b.Accounts.Updated()
	if len(accounts) == 0 {
		return
	}
	entries := make([]ledger.Entry, 0, 2*len(b.Postings))
	for _, p := range b.Postings {
		entries = append(entries, p.Debit, p.Credit)
	}
	pipeline.Queue(post, slices.Concat(
		postgres.Columns(entries, func(e ledger.Entry) []any {
			return []any{e.Account, e.Sequence, e.Transaction, string(e.Direction), int64(e.Amount), int64(e.BalanceAfter), e.At}
		}),
		postgres.Columns(accounts, func(a ledger.Account) []any {
			return []any{a.ID, int64(a.Balance), int64(a.Reserved), a.Version, a.LastSequence, string(a.Status), a.UpdatedAt}
		}),
	)...)
}

func write[Row any](pipeline *pgx.Batch, statement string, rows []Row, values func(Row) []any) {
	if len(rows) > 0 {
		pipeline.Queue(statement, postgres.Columns(rows, values)...)
	}
}
