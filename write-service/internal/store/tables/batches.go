package tables

import (
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Batches is the table of customers' requests to pay many accounts.
var Batches = describe("batches", "batch", byID,
	identifier("id", func(b *bulk.Batch) *id.Batch { return &b.ID }),
	plain("customer_id", "uuid", func(b *bulk.Batch) *[16]byte { return (*[16]byte)(&b.Key.Caller) }).fixed(),
	text("idempotency_key", func(b *bulk.Batch) *string { return &b.Key.Text }).fixed(),
	plain("request_hash", "bytea", func(b *bulk.Batch) *[]byte { return &b.Hash }).fixed(),
	plain("money_digest", "bytea", func(b *bulk.Batch) *[]byte { return &b.MoneyDigest }).fixed(),

	identifier("source_account_id", func(b *bulk.Batch) *id.Account { return &b.Source }).fixed(),
	text("currency", func(b *bulk.Batch) *money.Currency { return &b.Currency }).fixed(),
	bigint("total_amount", func(b *bulk.Batch) *money.Amount { return &b.Total }).fixed(),
	bigint("max_fee", func(b *bulk.Batch) *money.Amount { return &b.MaxFee }).fixed(),
	plain("lines", "integer", func(b *bulk.Batch) *int { return &b.LineCount }).fixed(),

	identifier("owner_id", func(b *bulk.Batch) *id.Customer { return &b.Owner }).fixed(),
	identifier("delegation_id", func(b *bulk.Batch) *id.Delegation { return &b.Delegation }).fixed(),
	identifier("device_id", func(b *bulk.Batch) *id.Device { return &b.Device }).fixed(),
	identifier("session_id", func(b *bulk.Batch) *id.Session { return &b.Session }).fixed(),

	bigint("held_amount", func(b *bulk.Batch) *money.Amount { return &b.Held }),
	plain("started", "integer", func(b *bulk.Batch) *int { return &b.Started }),
	plain("posted", "integer", func(b *bulk.Batch) *int { return &b.Posted }),
	plain("declined", "integer", func(b *bulk.Batch) *int { return &b.Declined }),
	text("stop_reason", func(b *bulk.Batch) *transfer.Reason { return &b.StopReason }),
	plain("interrupted", "boolean", func(b *bulk.Batch) *bool { return &b.Interrupted }).fixed(),

	ruleNames(func(b *bulk.Batch) *[]string { return &b.Rules }),
	text("review", func(b *bulk.Batch) *risk.ReviewStatus { return &b.Review }),
	plain("expires_at", "timestamptz", func(b *bulk.Batch) **time.Time { return &b.ExpiresAt }).fixed(),
	identifier("decided_by", func(b *bulk.Batch) *id.Operator { return &b.DecidedBy }),

	bigint("version", func(b *bulk.Batch) *int64 { return &b.Version }),
	plain("created_at", "timestamptz", func(b *bulk.Batch) *time.Time { return &b.CreatedAt }).fixed(),
	plain("finished_at", "timestamptz", func(b *bulk.Batch) **time.Time { return &b.FinishedAt }),
)

// Lines is the table of each batch's payments, as they were asked for.
var Lines = describe("batch_lines", "line", []string{"batch_id", "number"},
	plain("number", "integer", func(l *bulk.Line) *int { return &l.Number }),
	text("bank_code", func(l *bulk.Line) *string { return &l.Destination.BankCode }),
	text("account_number", func(l *bulk.Line) *string { return &l.Destination.AccountNumber }),
	bigint("amount", func(l *bulk.Line) *money.Amount { return &l.Amount }),
	text("memo", func(l *bulk.Line) *string { return &l.Memo }),
	identifier("transfer_id", func(l *bulk.Line) *id.Transfer { return &l.Transfer }),
)

var (
	writeBatches = updateAndInsert(book.Batches, Batches)
	insertLines  = Lines.insert().withConstants("batch_id", "$7::uuid")
)

var batchesInBatch = inBatch{
	reads: []load{
		loadBy(book.Batches.Index, book.Batches, Batches, `WHERE id = ANY($1)`),
		loadBy(book.BatchesByAccount, book.Batches, Batches, `WHERE source_account_id = ANY($1) AND held_amount > 0`),
		loadWith(book.BatchesByKey, book.Batches, Batches,
			`JOIN unnest($1::text[], $2::uuid[]) AS wanted (idempotency_key, customer_id) USING (idempotency_key, customer_id)`, keyColumns),
	},
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		writeBatches(pipeline, stage)
		for _, batch := range added(book.Batches.ChangesIn(stage)) {
			lines := make([]*bulk.Line, len(batch.Lines))
			for i := range lines {
				lines[i] = &batch.Lines[i]
			}
			insertLines.queue(pipeline, lines, batch.ID)
		}
	},
}

// keyColumns returns the texts and the callers of some idempotency keys, as two arrays.
func keyColumns(keys []transfer.Key) []any {
	return postgres.Columns(keys, func(k transfer.Key) []any { return []any{k.Text, [16]byte(k.Caller)} })
}

// ruleNames is a column of risk rules. An array of arrays cannot be ragged, so each row's travel as one text.
func ruleNames[Row any](field func(*Row) *[]string) column[Row] {
	return plain("rules", "text", field).storing(func(r *Row) any { return strings.Join(*field(r), " ") }).writing("string_to_array(%s, ' ')").fixed()
}
