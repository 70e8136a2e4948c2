package tables

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// StandingOrders is the table of customers' instructions to pay later.
var StandingOrders = describe("standing_orders", "standing order", byID,
	identifier("id", func(o *standing.Order) *id.StandingOrder { return &o.ID }),
	plain("customer_id", "uuid", func(o *standing.Order) *[16]byte { return (*[16]byte)(&o.Key.Caller) }).fixed(),
	text("idempotency_key", func(o *standing.Order) *string { return &o.Key.Text }).fixed(),
	plain("request_hash", "bytea", func(o *standing.Order) *[]byte { return &o.Hash }).fixed(),

	identifier("source_account_id", func(o *standing.Order) *id.Account { return &o.Source }).fixed(),
	text("destination_bank_code", func(o *standing.Order) *string { return &o.Destination.BankCode }).fixed(),
	text("destination_account_number", func(o *standing.Order) *string { return &o.Destination.AccountNumber }).fixed(),
	bigint("amount", func(o *standing.Order) *money.Amount { return &o.Amount }).fixed(),
	text("currency", func(o *standing.Order) *money.Currency { return &o.Currency }).fixed(),
	text("memo", func(o *standing.Order) *string { return &o.Memo }).fixed(),
	bigint("max_fee", func(o *standing.Order) *money.Amount { return &o.MaxFee }).fixed(),
	text("rail", func(o *standing.Order) *transfer.Rail { return &o.Rail }).fixed(),

	plain("starts_at", "timestamptz", func(o *standing.Order) *time.Time { return &o.StartsAt }).fixed(),
	text("rrule", func(o *standing.Order) *string { return &o.Rule }).fixed(),
	plain("ends_at", "timestamptz", func(o *standing.Order) **time.Time { return &o.EndsAt }).fixed(),

	identifier("device_id", func(o *standing.Order) *id.Device { return &o.Device }),
	text("status", func(o *standing.Order) *standing.Status { return &o.Status }),
	text("reason", func(o *standing.Order) *standing.Reason { return &o.Reason }),
	plain("due_at", "timestamptz", func(o *standing.Order) **time.Time { return &o.DueAt }),
	plain("next_run_at", "timestamptz", func(o *standing.Order) **time.Time { return &o.NextRunAt }),
	plain("short", "boolean", func(o *standing.Order) *bool { return &o.Short }),
	plain("doubtful_until", "timestamptz", func(o *standing.Order) **time.Time { return &o.DoubtfulUntil }).readOnly(),
	bigint("version", func(o *standing.Order) *int64 { return &o.Version }),
	plain("created_at", "timestamptz", func(o *standing.Order) *time.Time { return &o.CreatedAt }).fixed(),
)

var (
	writeStandingOrders = updateAndInsert(book.StandingOrders, StandingOrders)

	// Runs are only ever added, and no command reads them.
	insertRuns = describe("standing_runs", "run", []string{"standing_order_id", "due_at", "try"},
		identifier("standing_order_id", func(r *standing.Run) *id.StandingOrder { return &r.Order }),
		plain("due_at", "timestamptz", func(r *standing.Run) *time.Time { return &r.DueAt }),
		plain("try", "integer", func(r *standing.Run) *int { return &r.Try }),
		identifier("transfer_id", func(r *standing.Run) *id.Transfer { return &r.Transfer }),
	).insert()
)

var standingOrdersInBatch = inBatch{
	reads: []load{
		loadBy(book.StandingOrders.Index, book.StandingOrders, StandingOrders, `WHERE id = ANY($1)`),
		loadBy(book.StandingOrdersByCustomer, book.StandingOrders, StandingOrders, `WHERE customer_id = ANY($1) AND due_at IS NOT NULL`),
		loadWith(book.StandingOrdersByKey, book.StandingOrders, StandingOrders,
			`JOIN unnest($1::text[], $2::uuid[]) AS wanted (idempotency_key, customer_id) USING (idempotency_key, customer_id)`, keyColumns),
	},
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		writeStandingOrders(pipeline, stage)
		var runs []*standing.Run
		for _, change := range book.StandingOrders.ChangesIn(stage) {
			var written int // by an earlier stage
			if change.Before != nil {
				written = len(change.Before.NewRuns)
			}
			for i := written; i < len(change.After.NewRuns); i++ {
				runs = append(runs, &change.After.NewRuns[i])
			}
		}
		insertRuns.queue(pipeline, runs)
	},
}

// FindStandingOrder returns one order, whoever's it is.
func FindStandingOrder(ctx context.Context, db postgres.Querier, wanted id.StandingOrder) (standing.Order, error) {
	return StandingOrders.One(ctx, db, `WHERE id = $1`, wanted)
}

// ListStandingOrders returns orders whose ids are below before, highest first.
func ListStandingOrders(ctx context.Context, db postgres.Querier, before id.StandingOrder, limit int) ([]standing.Order, error) {
	return StandingOrders.All(ctx, db, `WHERE `+pageByID, before, limit)
}

// ListStandingOrdersOf is ListStandingOrders for one customer's, in one status, or in any if that is empty.
func ListStandingOrdersOf(ctx context.Context, db postgres.Querier, of id.Customer, status standing.Status, before id.StandingOrder, limit int) ([]standing.Order, error) {
	// ANY keeps the customer in the order, and so the planner on the index of their keys.
	return StandingOrders.All(ctx, db, `WHERE customer_id = ANY (ARRAY[$3::uuid]) AND $4 IN ('', status) AND CASE WHEN id < $1 THEN true END ORDER BY customer_id DESC, id DESC LIMIT $2`,
		before, limit, of, string(status))
}

// DueStandingOrders returns the orders that are due and come after one, the longest overdue first. It returns none until a recovery lets money move.
func DueStandingOrders(ctx context.Context, db postgres.Querier, now, afterTime time.Time, afterID id.StandingOrder, limit int) ([]standing.Order, error) {
	return StandingOrders.All(ctx, db, `WHERE next_run_at <= $1 AND (next_run_at, id) > ($2, $3) AND (SELECT mode NOT IN ('verify', 'read_only') FROM mode_in_force)
		ORDER BY next_run_at, id LIMIT $4`, now, afterTime, [16]byte(afterID), limit)
}
