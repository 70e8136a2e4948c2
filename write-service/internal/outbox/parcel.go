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
	open   [][]byte // for each partition, events with commas between
	full   []*message.Message
	events int
}

func newParcel(epoch int64, partitions int) *parcel {
	return &parcel{epoch: epoch, open: make([][]byte, partitions)}
}

func (p *parcel) add(aggregates []string, payloads [][]byte) {
	for i, payload := range payloads {
		partition := events.Partition(aggregates[i], len(p.open))
		if len(p.open[partition])+len(payload) > maxEventBytes {
			p.full = append(p.full, p.close(partition, time.Time{}))
		}
		if len(p.open[partition]) > 0 {
			p.open[partition] = append(p.open[partition], ',')
		}
		p.open[partition] = append(p.open[partition], payload...)
		p.events++
	}
}

// seal returns the messages that filled up, and each partition's last. With a
// watermark, every partition has a last message, if only to carry it.
func (p *parcel) seal(watermark time.Time) (full, last []*message.Message) {
	for partition, open := range p.open {
		if len(open) > 0 || !watermark.IsZero() {
			last = append(last, p.close(partition, watermark))
		}
	}
	return p.full, last
}

// close writes an events.Message around events that are already JSON.
func (p *parcel) close(partition int, watermark time.Time) *message.Message {
	payload := fmt.Appendf(make([]byte, 0, len(p.open[partition])+128), `{"epoch":%d,`, p.epoch)
	if !watermark.IsZero() {
		payload = fmt.Appendf(payload, `"watermark":%q,`, watermark.UTC().Format(time.RFC3339Nano))
	}
	payload = append(append(append(payload, `"events":[`...), p.open[partition]...), "]}"...)
	p.open[partition] = nil

	msg := message.NewMessage(watermill.NewUUID(), payload)
	kafka.SetPartition(msg, partition)
	return msg
}
