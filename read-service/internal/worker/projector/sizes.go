package projector

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

const measureEvery = 30 * time.Second

var partitionSize = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "wonjang_projection_partition_records", Help: "About how many records a partition has in a Redis Cluster, which must move it whole.",
}, []string{"partition"})

// sizes has the time at which each partition was last measured.
type sizes map[int]time.Time

// measure reports a partition's size now and then, and stops reporting those that have gone to another projector.
func (s sizes) measure(ctx context.Context, store *projection.Store, partition int) {
	if time.Since(s[partition]) < measureEvery {
		return
	}
	s[partition] = time.Now()
	if size, _ := store.SizeInCluster(ctx, partition); size > 0 { // applying the message reports a failure
		partitionSize.WithLabelValues(strconv.Itoa(partition)).Set(float64(size))
	}
	for other, measuredAt := range s {
		if time.Since(measuredAt) > 2*measureEvery {
			partitionSize.DeleteLabelValues(strconv.Itoa(other))
			delete(s, other)
		}
	}
}
