package notification

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var (
	tries = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_notification_tries_total", Help: "Tries at delivering a notification, by the status that each left it in.",
	}, []string{"status"})
	callSeconds = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "wonjang_notification_call_seconds", Help: "Time that a call to the push gateway took.",
		Buckets: prometheus.ExponentialBuckets(0.001, 2.5, 11),
	})
	undelivered = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "wonjang_notifications_undelivered", Help: "Pending notifications and dead letters, each counted up to 10,000, and those of bulk work that await their first try.",
	}, []string{"status"})
	watermarks = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "wonjang_notification_watermark_timestamp_seconds", Help: "The last watermark that this process consumed.",
	}, []string{"partition"})
	discarded = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_notifications_discarded_total", Help: "Notifications that will never be sent, by why.",
	}, []string{"cause"})
	gaps = promauto.NewCounter(prometheus.CounterOpts{
		Name: "wonjang_notification_gaps_total", Help: "Times that a partition's messages showed that Kafka had lost one.",
	})
	unreadable = promauto.NewCounter(prometheus.CounterOpts{
		Name: "wonjang_notification_unreadable_messages_total", Help: "Kafka messages that were passed over, wholly or in part.",
	})
)
