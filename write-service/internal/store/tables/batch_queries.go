package tables

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// FindBatch returns one batch.
func FindBatch(ctx context.Context, db postgres.Querier, wanted id.Batch) (bulk.Batch, error) {
	return Batches.One(ctx, db, `WHERE id = $1`, wanted)
}

// ListBatches returns batches whose ids are below before, highest first.
func ListBatches(ctx context.Context, db postgres.Querier, before id.Batch, limit int) ([]bulk.Batch, error) {
	return Batches.All(ctx, db, `WHERE `+pageByID, before, limit)
}

// ListBatchesUnderReview is ListBatches for those that wait for an operator.
func ListBatchesUnderReview(ctx context.Context, db postgres.Querier, before id.Batch, limit int) ([]bulk.Batch, error) {
	return Batches.All(ctx, db, `WHERE review = 'pending' AND `+pageByID, before, limit)
}

// ListBatchesOf is ListBatches for those that a customer sent, or that their delegates sent from their accounts.
func ListBatchesOf(ctx context.Context, db postgres.Querier, customer id.Customer, before id.Batch, limit int) ([]bulk.Batch, error) {
	return Batches.All(ctx, db, `WHERE id = ANY (ARRAY(SELECT id FROM batches WHERE customer_id = $3 AND `+pageByID+`)
		|| ARRAY(SELECT id FROM batches WHERE owner_id = $3 AND `+pageByID+`)) ORDER BY id DESC LIMIT $2`, before, limit, customer)
}

// ListLines returns the lines of a batch that follow a number, in order.
func ListLines(ctx context.Context, db postgres.Querier, batch id.Batch, after, limit int) ([]bulk.Line, error) {
	return Lines.All(ctx, db, `WHERE batch_id = $1 AND number > $2 AND number <= $3 ORDER BY number`, batch, after, after+limit)
}

// OpenTransfersOfBatch returns the transfers of a batch's lines that have no result yet.
func OpenTransfersOfBatch(ctx context.Context, db postgres.Querier, batch bulk.Batch) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, `WHERE `+isOpen+` AND caller_id = $1 AND batch_id = $2`, batch.Sender(), batch.ID)
}
