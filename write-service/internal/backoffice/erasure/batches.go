package erasure

import (
	"context"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// eraseFromBatchesOf erases a customer's name from the batches that some transfers are lines of.
func (e Eraser) eraseFromBatchesOf(ctx context.Context, leaver id.Customer, transfers []id.Transfer) error {
	batches, err := queries.On(e.Pool).ListBatchesOfTransfers(ctx, transfers)
	for i := 0; err == nil && i < len(batches); i++ {
		err = queries.On(e.Pool).EraseFromBatch(ctx, leaver, batches[i])
	}
	return err
}

// eraseFromOwnBatches erases the text of a customer's own batches, of which some may have started no transfer.
func (e Eraser) eraseFromOwnBatches(ctx context.Context, leaver id.Customer) error {
	for before := id.Batch(uuid.Max); ; {
		page, err := tables.ListBatchesOf(ctx, e.Pool, leaver, before, pageSize)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, batch := range page {
			if err := queries.On(e.Pool).EraseFromBatch(ctx, leaver, batch.ID); err != nil {
				return err
			}
			before = batch.ID
		}
	}
}
