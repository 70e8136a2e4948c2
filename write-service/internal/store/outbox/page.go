package outbox

import (
	"fmt"
	"time"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
)

// maxEventBytes leaves room in a message for its envelope.
const maxEventBytes = kafka.MaxPayload - 4096

// page is some rows of the outbox, packed into as few messages as their events fit in: usually
// one for each partition. Pages form a chain, by which a consumer can tell that a message is lost.
type page struct {
	epoch  int64
	began  time.Time // its round
	link   events.Link
	mark   events.Mark
	open   []draft // the message that is being filled, for each partition
	full   []*message.Message
	events int // how many there are in all

	traceparents []string // of its events
}

// draft is a message that can take more events.
type draft struct {
	payloads [][]byte
	size     int      // with a comma after each
	parts    []string // the ids of the partition's messages that filled up
}

func newPage(epoch int64, partitions int) *page {
	return &page{epoch: epoch, open: make([]draft, partitions)}
}

func (p *page) add(aggregates []string, payloads [][]byte) {
	for i, payload := range payloads {
		partition := events.Partition(aggregates[i], len(p.open))
		open := &p.open[partition]
		if open.size+len(payload) > maxEventBytes {
			part := p.link
			part.ID = fmt.Sprint(p.link.ID, ".", len(open.parts))
			p.full = append(p.full, p.encodeMessage(partition, part, time.Time{}))
			*open = draft{parts: append(open.parts, part.ID)}
		}
		open.payloads, open.size = append(open.payloads, payload), open.size+len(payload)+1
		p.events++
		p.traceparents = append(p.traceparents, traceparentsIn(payload)...)
	}
}

// messages returns the messages that filled up, and each partition's last. With a
// watermark, or an id that the next page will name, every partition has a last message.
func (p *page) messages(watermark time.Time) (full, last []*message.Message) {
	for partition, open := range p.open {
		if open.size > 0 || !watermark.IsZero() || p.link.ID != "" {
			link := p.link
			link.Parts = open.parts
			last = append(last, p.encodeMessage(partition, link, watermark))
		}
	}
	return p.full, last
}

// encodeMessage writes an events.Message around events that are already JSON.
func (p *page) encodeMessage(partition int, link events.Link, watermark time.Time) *message.Message {
	payload := fmt.Appendf(make([]byte, 0, p.open[partition].size+512), `{"epoch":%d,"link":%s,"mark":%s,`, p.epoch, encode(link), encode(p.mark))
	if !watermark.IsZero() {
		payload = fmt.Appendf(payload, `"watermark":%q,`, watermark.UTC().Format(time.RFC3339Nano))
	} else if !p.began.IsZero() {
		payload = fmt.Appendf(payload, `"heartbeat":%q,`, p.began.UTC().Format(time.RFC3339Nano))
	}
	payload = append(payload, `"events":[`...)
	for i, event := range p.open[partition].payloads {
		if i > 0 {
			payload = append(payload, ',')
		}
		payload = append(payload, event...)
	}
	payload = append(payload, "]}"...)

	msg := message.NewMessage(watermill.NewUUID(), payload)
	kafka.SetPartition(msg, partition)
	return msg
}

func encode[T events.Link | events.Mark](member T) []byte {
	text, _ := json.Marshal(member) // numbers, and text that the database or the relay made
	return text
}
