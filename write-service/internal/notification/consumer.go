package notification

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Group is the consumers' group. It is their own, so that they hold up no projector.
const Group = "wonjang-notifier"

const (
	transfersAtOnce = 500
	// Each consumer may add this many between two looks at the queue's length.
	addedPerLook = 1000
	rest         = 500 * time.Millisecond
)

// Consumer queues the notifications that the ledger's events call for.
//
// An event only says which transfer to look at, and the ledger says what is owed.
// So repeats and reordering change nothing, and no customer is told of a transfer
// that a restore has lost, or that someone with access to Kafka made up.
type Consumer struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger

	room   int // how many more may be added before the next look
	trails trails
}

// Run consumes a topic until ctx ends. Any number may run at once.
func (c *Consumer) Run(ctx context.Context, subscriber message.Subscriber, topic string) error {
	messages, err := subscriber.Subscribe(ctx, topic)
	if err != nil {
		return fmt.Errorf("subscribe to %s: %w", topic, err)
	}
	c.trails = trails{}
	outage := telemetry.NewOutage(c.Log, "queueing notifications")
	for first := range messages {
		batch := gather(first, messages)
		err := c.consume(ctx, batch)
		outage.Note(ctx, err)
		settle := (*message.Message).Ack
		if err != nil {
			settle = (*message.Message).Nack
			wait.For(ctx, rest) // a message that is refused comes back at once
		}
		for _, msg := range batch {
			settle(msg)
		}
	}
	return nil
}

// gather adds the messages that are waiting, which is one for each partition at most.
func gather(first *message.Message, more <-chan *message.Message) []*message.Message {
	for batch := []*message.Message{first}; ; {
		select {
		case msg, open := <-more:
			if !open {
				return batch
			}
			batch = append(batch, msg)
		default:
			return batch
		}
	}
}

func (c *Consumer) consume(ctx context.Context, batch []*message.Message) error {
	var transfers []id.Transfer
	reached := map[int]time.Time{}
	for _, msg := range batch {
		from := kafka.DeliveryOf(msg)
		ended, read, err := endedTransfers(msg.Payload)
		if read.Epoch != 0 && c.trails.missed(from, read) {
			gaps.Inc()
			c.Log.ErrorContext(ctx, "Kafka has lost a message, so notifications may be missing", "partition", from.Partition, "offset", from.At.Offset)
		}
		if err != nil { // waiting would not mend it, and the check finds what it held
			unreadable.Inc()
			c.Log.ErrorContext(ctx, "the notifier cannot read a message", "partition", from.Partition, "offset", from.At.Offset)
		}
		if transfers = append(transfers, ended...); !read.Watermark.IsZero() {
			reached[from.Partition] = read.Watermark
		}
	}
	for some := range slices.Chunk(transfers, transfersAtOnce) {
		if err := c.awaitRoom(ctx); err != nil {
			return err
		}
		if err := c.enqueue(ctx, some); err != nil {
			return err
		}
	}
	for partition, watermark := range reached {
		watermarks.WithLabelValues(strconv.Itoa(partition)).Set(float64(watermark.UnixMilli()) / 1000)
	}
	return nil
}

// endedTransfers returns the transfers that a message does not show to be open.
// With an error, it still returns those that it could read.
func endedTransfers(payload []byte) (ended []id.Transfer, read events.Message, err error) {
	if err := json.Unmarshal(payload, &read); err != nil {
		return nil, events.Message{}, err
	}
	for _, event := range read.Events {
		if event.Type != events.TransferChanged {
			continue
		}
		var state struct {
			Status transfer.Status `json:"status"`
		}
		_ = json.Unmarshal(event.State, &state) // in any doubt, the ledger is asked
		if slices.Contains(transfer.Statuses, state.Status) && state.Status.Open() {
			continue
		}
		if named, parseErr := id.Parse[id.Transfer](event.AggregateID); parseErr != nil {
			err = parseErr
		} else {
			ended = append(ended, named)
		}
	}
	return ended, read, err
}

// awaitRoom waits while the queue is long, which leaves the backlog in Kafka.
func (c *Consumer) awaitRoom(ctx context.Context) error {
	for c.room <= 0 {
		pending, _, err := queue{c.Pool}.count(ctx)
		if err != nil {
			return fmt.Errorf("count the queue: %w", err)
		}
		if pending <= longQueue-addedPerLook {
			c.room = addedPerLook
		} else {
			wait.For(ctx, time.Second) // counting is not cheap, and the queue holds two seconds of the peak
		}
	}
	return nil
}

func (c *Consumer) enqueue(ctx context.Context, transfers []id.Transfer) error {
	ctx, cancel := context.WithTimeout(ctx, queryBudget)
	defer cancel()
	owed, err := queue{c.Pool}.owedFor(ctx, transfers)
	if err != nil {
		return fmt.Errorf("read the transfers: %w", err)
	}
	c.room -= len(owed)
	return queue{c.Pool}.add(ctx, owed)
}
