package batch

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

var (
	batchesSubmitted = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_batches_total", Help: "Customers' batches, by whether they were accepted, kept for a review or declined.",
	}, []string{"outcome"})
	linesStarted = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_batch_lines_total", Help: "Lines of batches that have started, by the status in which that left their transfers.",
	}, []string{"status"})
)

func countSubmitted(batch bulk.Batch) {
	outcome := "accepted"
	switch {
	case batch.Refused():
		outcome = "declined"
	case batch.UnderReview():
		outcome = "review"
	}
	batchesSubmitted.WithLabelValues(outcome).Inc()
}

func countStarted(started map[transfer.Status]int) {
	for status, lines := range started {
		linesStarted.WithLabelValues(string(status)).Add(float64(lines))
	}
}
