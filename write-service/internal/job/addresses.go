package job

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
)

// ForgetAddresses is the job that deletes IP addresses' counters once they have drained.
// It skips a row that a transfer is counting in, and takes few enough to keep none waiting.
func ForgetAddresses(pool *pgxpool.Pool) Job {
	const batch, mostBatches = 1000, 1000
	return Job{Name: "forget_addresses", Every: time.Minute, Work: func(ctx context.Context, _ Run) error {
		for range mostBatches {
			deleted, err := pool.Exec(ctx, `DELETE FROM address_velocity WHERE (address, rule) IN (
				SELECT address, rule FROM address_velocity WHERE drains_at < $2 LIMIT $1 FOR UPDATE SKIP LOCKED)`, batch, clock.Now())
			if err != nil || deleted.RowsAffected() < batch {
				return err
			}
		}
		return nil
	}}
}
