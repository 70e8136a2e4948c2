package groupcommit

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
)

const (
	slowLocks  = 200 * time.Millisecond
	namedInLog = 3
)

var (
	batchSize = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "wonjang_commit_batch_size", Help: "Commands in one commit.", Buckets: prometheus.ExponentialBuckets(1, 2, 10),
	})
	commitSeconds = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "wonjang_commit_seconds", Help: "Time from when a command joins the queue to its answer.",
		Buckets: prometheus.ExponentialBuckets(0.001, 2, 14),
	})
	queueDepth = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_commit_queue_depth", Help: "Commands that wait for their commit, or are in it.",
	})
	lockSeconds = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "wonjang_commit_lock_seconds", Help: "Time that a batch took to lock and read its rows.",
		Buckets: prometheus.ExponentialBuckets(0.001, 2, 11),
	})
	lockTimeouts = promauto.NewCounter(prometheus.CounterOpts{
		Name: "wonjang_commit_lock_timeouts_total", Help: "Batches that gave up waiting for a row.",
	})
)

// logHottest names the accounts that most of some slow calls need.
func (c *Committer) logHottest(b *book.Book, calls []*call) {
	c.hotLog.Do(func() {
		wanted := map[id.Account]int{}
		for _, each := range calls {
			declared := bookFor([]*call{each})
			for _, account := range book.Accounts.Wanted(declared) {
				wanted[account]++
			}
			for _, number := range book.AccountsByNumber.Wanted(declared) { // by id, since no number goes into a log
				if account, found := book.AccountsByNumber.Find(b, number); found {
					wanted[account.ID]++
				}
			}
		}
		hottest := slices.SortedFunc(maps.Keys(wanted), func(x, y id.Account) int { return cmp.Compare(wanted[y], wanted[x]) })
		c.log.Warn("commands waited long for their rows", "commands", len(calls), "hottest_accounts", id.Strings(hottest[:min(len(hottest), namedInLog)]))
	})
}
