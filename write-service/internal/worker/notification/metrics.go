package notification

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var (
	tries = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_notification_tries_total", Help: "Calls to the push gateway, by the status that each left its notification in.",
	}, []string{"status"})
	callSeconds = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "wonjang_notification_call_seconds", Help: "Time that a call to the push gateway took.",
		Buckets: prometheus.ExponentialBuckets(0.001, 2.5, 11),
	})
	undelivered = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "wonjang_notifications_undelivered", Help: "Pending notifications and dead letters, each counted up to 10,000.",
	}, []string{"status"})
	watermarks = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "wonjang_notification_watermark_timestamp_seconds", Help: "The last watermark that this process consumed.",
	}, []string{"partition"})
	unreadable = promauto.NewCounter(prometheus.CounterOpts{
		Name: "wonjang_notification_unreadable_messages_total", Help: "Kafka messages that were passed over, wholly or in part.",
	})
)
