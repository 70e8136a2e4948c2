package agenda

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/write-service/internal/job"
)

var (
	needingAttention = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_transfers_needing_attention", Help: "Transfers in the operators' queue, counted up to 10,000.",
	})
	pendingReviews = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_reviews_pending", Help: "Risk reviews that wait for an operator, counted up to 10,000.",
	})
)

// countQueues keeps the gauges up to date until ctx ends.
func (w *Worker) countQueues(ctx context.Context) {
	for {
		var transfers, reviews float64
		if w.Pool.QueryRow(ctx, `SELECT (SELECT count(*) FROM (SELECT FROM transfers WHERE attention IS NOT NULL LIMIT 10000) t),
			(SELECT count(*) FROM (SELECT FROM reviews WHERE status = 'pending' LIMIT 10000) r)`).Scan(&transfers, &reviews) == nil {
			needingAttention.Set(transfers)
			pendingReviews.Set(reviews)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

// ForgetAddresses is the job that deletes IP addresses' counters once they have drained.
// It skips a row that a transfer is counting in, and takes few enough to keep none waiting.
func ForgetAddresses(pool *pgxpool.Pool) job.Job {
	const batch, mostBatches = 1000, 1000
	return job.Job{Name: "forget_addresses", Every: time.Minute, Work: func(ctx context.Context, _ job.Run) error {
		for range mostBatches {
			deleted, err := pool.Exec(ctx, `DELETE FROM address_velocity WHERE (address, rule) IN (
				SELECT address, rule FROM address_velocity WHERE drains_at < now() LIMIT $1 FOR UPDATE SKIP LOCKED)`, batch)
			if err != nil || deleted.RowsAffected() < batch {
				return err
			}
		}
		return nil
	}}
}
