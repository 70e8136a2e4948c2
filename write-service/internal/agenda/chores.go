package agenda

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var (
	needingAttention = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_transfers_needing_attention", Help: "Transfers in the operators' queue, counted up to 10,000.",
	})
	pendingReviews = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_reviews_pending", Help: "Risk reviews that wait for an operator, counted up to 10,000.",
	})
)

// every does a chore until ctx ends. One that fails is done the next time.
func every(ctx context.Context, pause time.Duration, chore func(context.Context)) {
	for {
		chore(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func (w *Worker) countQueues(ctx context.Context) {
	var transfers, reviews float64
	if w.Pool.QueryRow(ctx, `SELECT (SELECT count(*) FROM (SELECT FROM transfers WHERE attention IS NOT NULL LIMIT 10000) t),
		(SELECT count(*) FROM (SELECT FROM reviews WHERE status = 'pending' LIMIT 10000) r)`).Scan(&transfers, &reviews) == nil {
		needingAttention.Set(transfers)
		pendingReviews.Set(reviews)
	}
}

// forgetAddresses deletes counters that have drained. It skips a row that a
// transfer is counting in, and takes few enough to keep none waiting.
func (w *Worker) forgetAddresses(ctx context.Context) {
	const batch, mostBatches = 1000, 1000
	for range mostBatches {
		deleted, err := w.Pool.Exec(ctx, `DELETE FROM address_velocity WHERE (address, rule) IN (
			SELECT address, rule FROM address_velocity WHERE drains_at < now() LIMIT $1 FOR UPDATE SKIP LOCKED)`, batch)
		if err != nil || deleted.RowsAffected() < batch {
			return
		}
	}
}
