package job

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// ForgetAddresses is the job that deletes IP addresses' counters once they have drained.
// It deletes in small batches, so that no transfer waits long for a row.
func ForgetAddresses(pool *pgxpool.Pool) Job {
	const batchSize, maxBatches = 1000, 1000
	return Job{Name: "forget_addresses", Every: time.Minute, Work: func(ctx context.Context, _ Run) error {
		for range maxBatches {
			deleted, err := queries.On(pool).DeleteDrainedAddresses(ctx, clock.Now(), batchSize)
			if err != nil || deleted < batchSize {
				return err
			}
		}
		return nil
	}}
}
