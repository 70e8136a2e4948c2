package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
)

// FindReview returns one review.
func FindReview(ctx context.Context, db postgres.Querier, wanted id.Review) (risk.Review, error) {
	return Reviews.One(ctx, db, `WHERE id = $1`, wanted)
}

// ListReviews returns reviews whose ids are below before, highest first. An empty status means any.
func ListReviews(ctx context.Context, db postgres.Querier, status risk.ReviewStatus, before id.Review, limit int) ([]risk.Review, error) {
	return Reviews.pageByStatus(ctx, db, string(status), before, limit)
}
