package tables

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// Holds is the table of the money that back ends have set aside.
var Holds = describe("holds", "hold", byID,
	identifier("id", func(h *hold.Hold) *id.Hold { return &h.ID }),
	identifier("service_id", func(h *hold.Hold) *id.BackEnd { return &h.Key.BackEnd }).fixed(),
	keyDigest(func(h *hold.Hold) *voucher.Key { return &h.Key }).fixed(),
	identifier("account_id", func(h *hold.Hold) *id.Account { return &h.Account }).fixed(),
	bigint("amount", func(h *hold.Hold) *money.Amount { return &h.Amount }).fixed(),
	text("currency", func(h *hold.Hold) *money.Currency { return &h.Currency }).fixed(),
	plain("expires_at", "timestamptz", func(h *hold.Hold) *time.Time { return &h.ExpiresAt }).fixed(),
	text("description", func(h *hold.Hold) *string { return &h.Description }).fixed(),
	text("status", func(h *hold.Hold) *hold.Status { return &h.Status }),
	bigint("captured_amount", func(h *hold.Hold) *money.Amount { return &h.Captured }),
	plain("placed_at", "timestamptz", func(h *hold.Hold) *time.Time { return &h.PlacedAt }).fixed(),
	plain("ended_at", "timestamptz", func(h *hold.Hold) **time.Time { return &h.EndedAt }),
)

var holdsInBatch = inBatch{
	reads: []load{loadBy(book.Holds.Index, book.Holds, Holds, `WHERE id = ANY($1)`)},
	write: updateAndInsert(book.Holds, Holds),
}

// FindHold returns one hold.
func FindHold(ctx context.Context, db postgres.Querier, wanted id.Hold) (hold.Hold, error) {
	return Holds.One(ctx, db, `WHERE id = $1`, wanted)
}

// ListHolds returns the holds in a status, or in any if that is empty, whose ids are below before, highest first.
func ListHolds(ctx context.Context, db postgres.Querier, status hold.Status, before id.Hold, limit int) ([]hold.Hold, error) {
	return Holds.pageByStatus(ctx, db, string(status), before, limit)
}

// ListHoldsOn is ListHolds for one account. It reads a page of each status, so that one index serves both kinds of list.
func ListHoldsOn(ctx context.Context, db postgres.Querier, account id.Account, status hold.Status, before id.Hold, limit int) ([]hold.Hold, error) {
	statuses := hold.Statuses
	if status != "" {
		statuses = []hold.Status{status}
	}
	// ANY keeps the account in the order, which only holds_by_account has. With a plain equality, a plan that
	// is made while the table is small takes holds_by_status, and later reads every account's holds.
	return Holds.All(ctx, db, `WHERE id = ANY (ARRAY(
		SELECT page.id FROM unnest($4::text[]) AS wanted (status),
		LATERAL (SELECT h.id FROM holds h WHERE h.account_id = ANY (ARRAY[$3::uuid]) AND h.status = wanted.status AND h.id < $1
		         ORDER BY h.account_id DESC, h.id DESC LIMIT $2) page)) ORDER BY id DESC LIMIT $2`,
		before, limit, account, statuses)
}

// OverdueHolds returns the open holds whose time is up, the longest overdue first. It returns none until a recovery lets money move.
func OverdueHolds(ctx context.Context, db postgres.Querier, now time.Time, limit int) ([]hold.Hold, error) {
	return Holds.All(ctx, db, `WHERE status = 'open' AND expires_at <= $1 AND (SELECT mode NOT IN ('verify', 'read_only') FROM mode_in_force)
		ORDER BY expires_at LIMIT $2`, now, limit)
}
