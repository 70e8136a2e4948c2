package notification

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
)

var gaps = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_notification_gaps_total", Help: "Times that a partition's messages showed that Kafka had lost one.",
})

// chainPositions holds how far this process has followed each partition's chain of messages.
type chainPositions map[int]chainPosition

type chainPosition struct {
	events.Trail
	epoch, offset int64
}

// missed follows one more message, and reports whether any before it was lost. It
// cannot tell across a new epoch, or offsets that another consumer has taken.
func (t chainPositions) missed(from kafka.Delivery, message events.Message) bool {
	last, step := t[from.Partition], events.InOrder
	if last.Page == 0 || last.epoch != message.Epoch || from.At.Offset > last.offset+1 {
		last.Trail = events.TrailFrom(message.Link)
	} else {
		last.Trail, step = last.Follow(message.Link)
	}
	t[from.Partition] = chainPosition{last.Trail, message.Epoch, from.At.Offset}
	return step == events.Gap
}
