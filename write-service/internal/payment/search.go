package payment

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// FindAny returns a transfer, whoever sent it.
func FindAny(ctx context.Context, db postgres.Querier, wanted id.Transfer) (transfer.Transfer, error) {
	return postgres.One(ctx, db, "transfer", transfer.Scan, transfer.Select+`WHERE id = $1`, wanted)
}

// Search is an operator's question about every customer's transfers.
type Search struct {
	Filter
	Text           string // a transfer's id, key or reference, or an account's id or number
	NeedsAttention bool
}

// list answers a search that has no text.
func (s Search) list(ctx context.Context, pool *pgxpool.Pool, after *Position, limit int) ([]transfer.Transfer, *Position, error) {
	const older = `id < $1 ORDER BY id DESC LIMIT $2`
	before, examine := id.Transfer(uuid.Max), s.examine(limit)
	if after != nil {
		before = after.ID
	}
	query, args := `WHERE `+older, []any{before, examine + 1}
	switch {
	case s.NeedsAttention:
		query = `WHERE attention IS NOT NULL AND ` + older
	case s.onlyOpen():
		// Every open transfer is on the agenda, or needs attention.
		query = `WHERE id = ANY (ARRAY((SELECT transfer_id FROM agenda WHERE transfer_id < $1 ORDER BY transfer_id DESC LIMIT $2)
			UNION ALL (SELECT id FROM transfers WHERE attention IS NOT NULL AND ` + older + `))) ORDER BY id DESC LIMIT $2`
	}
	candidates, err := postgres.All(ctx, pool, transfer.Scan, transfer.Select+query, args...)
	page, next := s.page(candidates, examine, limit)
	return page, next, err
}
