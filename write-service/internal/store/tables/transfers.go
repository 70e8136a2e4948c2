package tables

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Transfers is the table of requests to move money, and of what became of each.
var Transfers = describe("transfers", "transfer", byID,
	identifier("id", func(t *transfer.Transfer) *id.Transfer { return &t.ID }),
	plain("caller_id", "uuid", func(t *transfer.Transfer) *[16]byte { return (*[16]byte)(&t.Key.Caller) }).fixed(),
	text("idempotency_key", func(t *transfer.Transfer) *string { return &t.Key.Text }).fixed(),
	plain("request_hash", "bytea", func(t *transfer.Transfer) *storedHash { return (*storedHash)(&t.Hash) }).
		storing(func(t *transfer.Transfer) any { return t.Hash[:] }).fixed(),

	identifier("source_account_id", func(t *transfer.Transfer) *id.Account { return &t.Source }).fixed(),
	text("destination_bank_code", func(t *transfer.Transfer) *string { return &t.Destination.BankCode }).fixed(),
	text("destination_account_number", func(t *transfer.Transfer) *string { return &t.Destination.AccountNumber }).fixed(),
	bigint("amount", func(t *transfer.Transfer) *money.Amount { return &t.Amount }).fixed(),
	text("currency", func(t *transfer.Transfer) *money.Currency { return &t.Currency }).fixed(),
	text("memo", func(t *transfer.Transfer) *string { return &t.Memo }).fixed(),
	optionalBigint("max_fee", func(t *transfer.Transfer) *money.Amount { return &t.MaxFee }).fixed(),
	optionalText("hold", func(t *transfer.Transfer) *transfer.Hold { return &t.Hold }).fixed(),
	plain("execute_at", "timestamptz", func(t *transfer.Transfer) *zeronull.Timestamptz { return (*zeronull.Timestamptz)(&t.ExecuteAt) }).
		storing(executeAtOf).fixed(),

	text("rail", func(t *transfer.Transfer) *transfer.Rail { return &t.Rail }).fixed(),
	identifier("destination_account_id", func(t *transfer.Transfer) *id.Account { return &t.DestinationAccount }),
	identifier("transaction_id", func(t *transfer.Transfer) *id.Transaction { return &t.Transaction }),
	bigint("source_version", func(t *transfer.Transfer) *int64 { return &t.SourceVersion }),
	plain("usage_day", "date", func(t *transfer.Transfer) **time.Time { return &t.UsageDay }),
	optionalText("usage_currency", func(t *transfer.Transfer) *money.Currency { return &t.UsageCurrency }),
	optionalBigint("fee", func(t *transfer.Transfer) *money.Amount { return &t.Fee }),
	plain("free_month", "date", func(t *transfer.Transfer) **time.Time { return &t.FreeMonth }),

	identifier("owner_id", func(t *transfer.Transfer) *id.Customer { return &t.Owner }).fixed(),
	identifier("delegation_id", func(t *transfer.Transfer) *id.Delegation { return &t.Delegation }).fixed(),
	identifier("recipient_id", func(t *transfer.Transfer) *id.Customer { return &t.Recipient }),
	identifier("device_id", func(t *transfer.Transfer) *id.Device { return &t.Device }).fixed(),
	identifier("batch_id", func(t *transfer.Transfer) *id.Batch { return &t.Batch }).fixed(),
	identifier("standing_order_id", func(t *transfer.Transfer) *id.StandingOrder { return &t.StandingOrder }).fixed(),

	plain("sender", "json", func(t *transfer.Transfer) **transfer.Sender { return &t.Sender }).fixed(),
	plain("network", "json", func(t *transfer.Transfer) *transfer.NetworkState { return &t.NetworkState }).reading("coalesce(network, '{}')").storing(networkOf),
	derived("network_reference", "text", referenceOf),
	plain("next_action_at", "timestamptz", func(t *transfer.Transfer) **time.Time { return &t.NextActionAt }),
	optionalText("attention", func(t *transfer.Transfer) *transfer.Attention { return &t.Attention }),

	derived("status", "text", func(t *transfer.Transfer) any { return string(t.Status()) }),
	plain("steps", "json", func(t *transfer.Transfer) *Steps { return (*Steps)(&t.Steps) }).storing(stepsOf),
	plain("created_at", "timestamptz", func(t *transfer.Transfer) *time.Time { return &t.CreatedAt }).fixed(),
	plain("updated_at", "timestamptz", func(t *transfer.Transfer) *time.Time { return &t.UpdatedAt }).
		reading("coalesce(updated_at, created_at)").storing(updatedAtOf),
)

var (
	insertTransfers = Transfers.insert()
	updateTransfers = sinceLowest(Transfers.updateAllBut())

	// A credit from another bank can be found by its UETR.
	insertUETRs = Transfers.handWritten(`
		INSERT INTO credit_uetrs (uetr, transfer_id)
		SELECT (sender ->> 'uetr')::uuid, id FROM unnest($1::uuid[], $2::json[]) AS credit (id, sender)`, "id", "sender")

	// A worker asks another bank whose account has been paid, unless the sender has been told already.
	insertUnnamed = Transfers.handWritten(`
		INSERT INTO recipient_names (customer_id, account, ask_at)
		SELECT unnest($1::uuid[]), unnest($2::text[]) || unnest($3::text[]), unnest($4::timestamptz[]) ON CONFLICT DO NOTHING`,
		"caller_id", "destination_bank_code", "destination_account_number", "updated_at")

	// The agenda has a row for each transfer that a worker is to take up.
	updateAgenda = Transfers.handWritten(`
		WITH changed AS (
		    SELECT * FROM unnest($1::uuid[], $2::timestamptz[], $3::timestamptz[], $4::bigint[], $5::text[])
		        AS changed (transfer_id, due_at, created_at, amount, bank_code)
		), finished AS (
		    DELETE FROM agenda WHERE transfer_id = ANY (ARRAY(SELECT transfer_id FROM changed WHERE due_at IS NULL))
		)
		INSERT INTO agenda (transfer_id, due_at, created_at, amount, bank_code)
		SELECT * FROM changed WHERE due_at IS NOT NULL
		ON CONFLICT (transfer_id) DO UPDATE SET due_at = excluded.due_at`,
		"id", "next_action_at", "created_at", "amount", "destination_bank_code")
)

var transfersInBatch = inBatch{
	lock: new(loadWith(book.Transfers.Index, book.Transfers, Transfers, whereAmong, withLowest)),
	reads: []load{
		loadTransfersByKey, loadCreditsByUETR,
		loadBy(book.EscrowsByPayee, book.Transfers, Transfers, // CASE keeps the planner on the recipient's index
			`WHERE recipient_id = ANY (ARRAY(SELECT owner_id FROM accounts WHERE id = ANY($1))) AND CASE WHEN status = 'RESERVED' THEN true END`),
	},
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		changes := book.Transfers.ChangesIn(stage)
		insertTransfers.queue(pipeline, added(changes))
		if rows := updated(changes); len(rows) > 0 {
			updateTransfers.queue(pipeline, rows, slices.MinFunc(rows, func(a, b *transfer.Transfer) int { return compareIDs(a.ID, b.ID) }).ID)
		}
		insertUETRs.queue(pipeline, rowsWhere(changes, func(before, after *transfer.Transfer) bool {
			return before == nil && after.Sender != nil && after.Sender.UETR != ""
		}))
		insertUnnamed.queue(pipeline, rowsWhere(changes, func(before, after *transfer.Transfer) bool {
			return after.Rail == transfer.Interbank && after.Booked() && before != nil && !before.Booked()
		}))
		updateAgenda.queue(pipeline, rowsWhere(changes, func(before, after *transfer.Transfer) bool {
			if before == nil {
				return after.NextActionAt != nil
			}
			return before.NextActionAt != after.NextActionAt // a new time is a new pointer
		}))
	},
}
