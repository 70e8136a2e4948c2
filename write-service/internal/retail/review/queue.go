package review

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Case is a review with its transfer.
type Case struct {
	Review   risk.Review
	Transfer transfer.Transfer
}

// Find returns one case.
func Find(ctx context.Context, pool *pgxpool.Pool, wanted id.Review) (c Case, err error) {
	if c.Review, err = tables.FindReview(ctx, pool, wanted); err != nil {
		return c, err
	}
	c.Transfer, err = tables.FindTransferToShow(ctx, pool, id.Transfer(wanted))
	return c, err
}

// List returns cases older than before, newest first, in one status or else in any.
func List(ctx context.Context, pool *pgxpool.Pool, status risk.ReviewStatus, before id.Review, limit int) ([]Case, error) {
	reviews, err := tables.ListReviews(ctx, pool, status, before, limit)
	if err != nil {
		return nil, err
	}
	return tables.WithTransfers(ctx, pool, reviews, func(r risk.Review) id.Transfer { return id.Transfer(r.ID) },
		func(r risk.Review, t transfer.Transfer) Case { return Case{r, t} })
}
