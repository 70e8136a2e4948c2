package review

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/payment"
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
	c.Transfer, err = payment.FindAny(ctx, pool, id.Transfer(wanted))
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
	return transfer.Beside(ctx, pool, reviews, func(r risk.Review) id.Transfer { return id.Transfer(r.ID) },
		func(r risk.Review, t transfer.Transfer) Case { return Case{r, t} })
}
