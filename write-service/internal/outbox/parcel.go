package outbox

import (
	"fmt"
	"time"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
)

// maxEventBytes leaves room in a message for its envelope.
const maxEventBytes = kafka.MaxPayload - 1024

// parcel packs events into as few messages as fit: usually one for each partition.
type parcel struct {
	epoch  int64
	open   []pile // for each partition
	full   []*message.Message
	events int

	traceparents []string // of its events
}

// pile is the events of one message.
type pile struct {
	payloads [][]byte
	size     int // with a comma after each
}

func newParcel(epoch int64, partitions int) *parcel {
	return &parcel{epoch: epoch, open: make([]pile, partitions)}
}

func (p *parcel) add(aggregates []string, payloads [][]byte) {
	for i, payload := range payloads {
		partition := events.Partition(aggregates[i], len(p.open))
		open := &p.open[partition]
		if open.size+len(payload) > maxEventBytes {
			p.full = append(p.full, p.close(partition, time.Time{}))
		}
		open.payloads, open.size = append(open.payloads, payload), open.size+len(payload)+1
		p.events++
		p.traceparents = append(p.traceparents, traceparentsIn(payload)...)
	}
}

// seal returns the messages that filled up, and each partition's last. With a
// watermark, every partition has a last message, if only to carry it.
func (p *parcel) seal(watermark time.Time) (full, last []*message.Message) {
	for partition, open := range p.open {
		if open.size > 0 || !watermark.IsZero() {
			last = append(last, p.close(partition, watermark))
		}
	}
	return p.full, last
}

// close writes an events.Message around events that are already JSON.
func (p *parcel) close(partition int, watermark time.Time) *message.Message {
	payload := fmt.Appendf(make([]byte, 0, p.open[partition].size+128), `{"epoch":%d,`, p.epoch)
	if !watermark.IsZero() {
		payload = fmt.Appendf(payload, `"watermark":%q,`, watermark.UTC().Format(time.RFC3339Nano))
	}
	payload = append(payload, `"events":[`...)
	for i, event := range p.open[partition].payloads {
		if i > 0 {
			payload = append(payload, ',')
		}
		payload = append(payload, event...)
	}
	payload, p.open[partition] = append(payload, "]}"...), pile{}

	msg := message.NewMessage(watermill.NewUUID(), payload)
	kafka.SetPartition(msg, partition)
	return msg
}
