package outbox

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
)

const (
	partitions = 4
	epoch      = 1_800_000_000_000
)

var watermark = time.Date(2026, 8, 16, 18, 0, 1, 123_456_000, time.FixedZone("Seoul", 9*60*60))

// addEvent adds an event of exactly a size, for a partition.
func addEvent(p *page, partition int, name string, size int) {
	aggregate := 0
	for events.Partition(strconv.Itoa(aggregate), partitions) != partition {
		aggregate++
	}
	start := fmt.Sprintf(`{"id":%q,"state":"`, name)
	p.add([]string{strconv.Itoa(aggregate)}, [][]byte{[]byte(start + strings.Repeat("x", size-len(start)-2) + `"}`)})
}

// describe reads messages as a consumer would, into "partition [events]", with
// a star for the watermark.
func describe(t *testing.T, messages []*message.Message) (lines []string) {
	t.Helper()
	for _, msg := range messages {
		var read events.Message
		require.NoError(t, json.Unmarshal(msg.Payload, &read, json.RejectUnknownMembers(true)))
		assert.EqualValues(t, epoch, read.Epoch)
		assert.LessOrEqual(t, len(msg.Payload), kafka.MaxPayload)

		var names []string
		for _, event := range read.Events {
			names = append(names, event.ID)
		}
		line := fmt.Sprintf("%d %v", partitionOf(msg), names)
		if !read.Watermark.IsZero() {
			assert.True(t, watermark.Equal(read.Watermark), read.Watermark)
			line += "*"
		}
		lines = append(lines, line)
	}
	return lines
}

func partitionOf(msg *message.Message) int {
	for partition := range partitions {
		probe := message.NewMessage("", nil)
		kafka.SetPartition(probe, partition)
		if assert.ObjectsAreEqual(probe.Metadata, msg.Metadata) {
			return partition
		}
	}
	return -1
}

func TestPage(t *testing.T) {
	t.Parallel()
	const small, half, whole = 100, maxEventBytes/2 - 1, maxEventBytes
	type event struct{ partition, size int }
	for name, c := range map[string]struct {
		events     []event // named a, b, c...
		watermark  time.Time
		full, last []string
	}{
		"nothing to say": {},
		"idle": {
			watermark: watermark, last: []string{"0 []*", "1 []*", "2 []*", "3 []*"},
		},
		"one message a partition, in order": {
			events:    []event{{2, small}, {0, small}, {2, small}},
			watermark: watermark, last: []string{"0 [b]*", "1 []*", "2 [a c]*", "3 []*"},
		},
		"more is pending, so no watermark": {
			events: []event{{2, small}}, last: []string{"2 [a]"},
		},
		"only the last of a split has the watermark": {
			events:    []event{{1, half}, {1, half}, {3, small}, {1, small}, {1, whole}, {1, small}},
			watermark: watermark,
			full:      []string{"1 [a b]", "1 [d]", "1 [e]"}, last: []string{"0 []*", "1 [f]*", "2 []*", "3 [c]*"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPage(epoch, partitions)
			for i, event := range c.events {
				addEvent(p, event.partition, string(rune('a'+i)), event.size)
			}
			full, last := p.messages(c.watermark)
			assert.Equal(t, c.full, describe(t, full))
			assert.Equal(t, c.last, describe(t, last))
			assert.Equal(t, len(c.events), p.events)
		})
	}
}
