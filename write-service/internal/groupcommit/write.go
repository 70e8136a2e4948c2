package groupcommit

import (
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/outbox"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// writes returns the statements that store a book's changes: one for each table,
// however many rows. Their events and audit records are among them.
func writes(b *book.Book, trail audit.Trail) (*pgx.Batch, error) {
	pipeline := &pgx.Batch{}

	write(pipeline, addCustomers, b.Customers.Added(), func(c customer.Customer) []any {
		return []any{
			c.ID, c.Name, c.Limits.Tier, int64(c.Limits.PerTransfer), int64(c.Limits.Daily), int64(c.Limits.PerRecipient),
			c.RiskProfile, c.Usage.Day, c.Version,
		}
	})
	write(pipeline, addDevices, b.Devices.Added(), func(d customer.Device) []any {
		return []any{d.ID, d.Customer, []byte(d.Key), d.Version, d.EnrolledBy}
	})
	write(pipeline, updateDevices, b.Devices.Updated(), func(d customer.Device) []any {
		return []any{d.ID, d.Revoked, d.RevokedSessions, d.Version}
	})
	write(pipeline, addAccounts, b.Accounts.Added(), func(a ledger.Account) []any {
		return []any{a.ID, a.Owner, a.Number, string(a.Currency), a.UpdatedAt}
	})
	writeCustomers(pipeline, b)
	writeTransfers(pipeline, b)
	writeLedger(pipeline, b)
	write(pipeline, updateApprovals, b.Approvals.Updated(), func(a approval.Approval) []any {
		return []any{a.ID, string(a.Status), a.DecidedBy, a.DecidedAt, a.Transfer, a.Device}
	})

	write(pipeline, keepOpenItems, append(b.OpenItems.Updated(), b.OpenItems.Added()...), func(i openitem.Item) []any {
		return []any{
			i.ID, string(i.Kind), string(i.Cause), i.Transfer, i.Account, i.Customer, string(i.Currency),
			int64(i.Amount), int64(i.Outstanding), int64(i.WrittenOff), i.CreatedAt,
		}
	})
	if err := outbox.Append(pipeline, b); err != nil {
		return nil, err
	}
	if err := trail.Append(pipeline, b.Now, b.Audit...); err != nil {
		return nil, err
	}
	writeAddresses(pipeline, b) // last, since it takes locks that any batch may want
	return pipeline, nil
}

func writeCustomers(pipeline *pgx.Batch, b *book.Book) {
	// A transfer changes only the usage, and should not pay for sending the rest.
	var onNewTerms, inOtherCurrencies []customer.Customer
	for before, c := range b.Customers.Changes() {
		if before.Limits != c.Limits || before.RiskProfile != c.RiskProfile || before.Version != c.Version {
			onNewTerms = append(onNewTerms, c)
		}
		if !maps.Equal(before.Foreign, c.Foreign) {
			inOtherCurrencies = append(inOtherCurrencies, c)
		}
	}
	write(pipeline, updateCurrencies, inOtherCurrencies, func(c customer.Customer) []any { return []any{c.ID, c.Foreign} })
	write(pipeline, updateTerms, onNewTerms, func(c customer.Customer) []any {
		return []any{
			c.ID, c.Limits.Tier, int64(c.Limits.PerTransfer), int64(c.Limits.Daily), int64(c.Limits.PerRecipient),
			c.RiskProfile, c.Delegated, c.Version,
		}
	})
	write(pipeline, updateUsage, b.Customers.Updated(), func(c customer.Customer) []any {
		return []any{c.ID, c.Usage.Day, int64(c.Usage.Amount), c.Velocity, c.ChecksRestoredAt}
	})

	recipient := func(r limit.Recipient) []any {
		return []any{r.Payer, r.Account, r.Usage.Day, int64(r.Usage.Amount), r.Transfers}
	}
	write(pipeline, addRecipients, b.Recipients.Added(), recipient)
	write(pipeline, updateRecipients, b.Recipients.Updated(), recipient)
	// Older rows first, so that a revoked delegation makes room for the one that follows it.
	write(pipeline, keepDelegations, append(b.Delegations.Updated(), b.Delegations.Added()...), func(d customer.Delegation) []any {
		return []any{d.ID, d.Account, d.Delegate, string(d.Access), int64(d.DailyCap), d.Usage.Day, int64(d.Usage.Amount), d.CreatedAt, d.RevokedAt, d.Device}
	})
}

// writeAddresses stores what a batch has added to each counter, not the sum, so
// that no other batch's transfers are lost.
func writeAddresses(pipeline *pgx.Batch, b *book.Book) {
	var added []risk.AddressCounter
	for before, counter := range b.Addresses.Changes() {
		counter.DrainsAt = counter.DrainsAt.Add(-max(before.DrainsAt.Sub(b.Now), 0))
		added = append(added, counter)
	}
	if len(added) > 0 {
		columns := postgres.Columns(added, func(c risk.AddressCounter) []any { return []any{c.Address, c.Rule, c.DrainsAt} })
		pipeline.Queue(countAddresses, append(columns, b.Now)...)
	}
}

func writeTransfers(pipeline *pgx.Batch, b *book.Book) {
	added := b.Transfers.Added()
	write(pipeline, addTransfers, added, func(t transfer.Transfer) []any {
		reference, network := t.NetworkColumns()
		hold, executeAt := t.HoldColumns()
		return []any{
			t.ID, [16]byte(t.Key.Caller), t.Key.Text, t.Hash[:],
			t.Source, t.Destination.BankCode, t.Destination.AccountNumber, int64(t.Amount), string(t.Currency), t.Memo,
			string(t.Rail), t.DestinationAccount, t.Transaction, t.SourceVersion, t.UsageDay,
			string(t.Status()), t.StepsColumn(), t.CreatedAt,
			t.Sender, t.NextActionAt, reference, network,
			hold, executeAt, t.Owner, t.Delegation, t.Recipient, t.Device, t.UsageCurrencyColumn(),
		}
	})
	withoutUETR := func(t transfer.Transfer) bool { return t.Sender == nil || t.Sender.UETR == "" }
	write(pipeline, addUETRs, slices.DeleteFunc(added, withoutUETR), func(t transfer.Transfer) []any {
		return []any{string(t.Sender.UETR), t.ID}
	})
	write(pipeline, updateTransfers, b.Transfers.Updated(), func(t transfer.Transfer) []any {
		reference, network := t.NetworkColumns()
		return []any{
			t.ID, string(t.Status()), t.StepsColumn(), t.Transaction, t.SourceVersion, t.UpdatedAt,
			t.NextActionAt, reference, network, string(t.Attention), t.DestinationAccount, t.UsageDay, t.Recipient, t.UsageCurrencyColumn(),
		}
	})
	write(pipeline, keepReviews, append(b.Reviews.Updated(), b.Reviews.Added()...), func(r risk.Review) []any {
		return []any{r.ID, string(r.Grade), strings.Join(r.Rules, " "), string(r.Status), r.CreatedAt, r.ExpiresAt, r.DecidedAt, r.DecidedBy, r.Device}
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
