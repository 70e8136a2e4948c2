package review

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Case is a review with its transfer.
type Case struct {
	Review   risk.Review
	Transfer transfer.Transfer
}

// Find returns one case.
func Find(ctx context.Context, pool *pgxpool.Pool, wanted id.Review) (c Case, err error) {
	if c.Review, err = postgres.One(ctx, pool, "review", risk.ScanReview, risk.SelectReviews+`WHERE id = $1`, wanted); err != nil {
		return c, err
	}
	c.Transfer, err = postgres.One(ctx, pool, "review", transfer.Scan, transfer.Select+`WHERE id = $1`, wanted)
	return c, err
}

// List returns cases older than before, newest first, in one status or else in any.
func List(ctx context.Context, pool *pgxpool.Pool, status risk.ReviewStatus, before id.Review, limit int) ([]Case, error) {
	query, args := `WHERE id < $1 ORDER BY id DESC LIMIT $2`, []any{before, limit}
	if status != "" {
		query, args = `WHERE status = $3 AND id < $1 ORDER BY id DESC LIMIT $2`, append(args, status)
	}
	reviews, err := postgres.All(ctx, pool, risk.ScanReview, risk.SelectReviews+query, args...)
	if err != nil {
		return nil, err
	}
	ids := make([]id.Review, len(reviews))
	for i, review := range reviews {
		ids[i] = review.ID
	}
	// Every review has a transfer, and one order suits both.
	transfers, err := postgres.All(ctx, pool, transfer.Scan, transfer.Select+`WHERE id = ANY($1) ORDER BY id DESC`, ids)
	cases := make([]Case, len(transfers))
	for i, t := range transfers {
		cases[i] = Case{reviews[i], t}
	}
	return cases, err
}
