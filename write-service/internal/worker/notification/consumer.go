package notification

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

// Group is the consumers' group. It is their own, so that they hold up no projector.
const Group = "wonjang-notifier"

const (
	subjectsAtOnce     = 500
	transactionsAtOnce = 20 // each of which may call for a hundred
	// Each consumer may add this many notifications before it counts the queue again.
	addedPerCount = 1000
	retryPause    = 500 * time.Millisecond
)

// Consumer queues the notifications that the ledger's events call for.
//
// An event only says which transfer, transaction or device to look at, and the ledger says what is owed.
// So repeats and reordering change nothing, and no customer is told of a transfer
// that a restore has lost, or that someone with access to Kafka made up.
type Consumer struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger

	room           int // how many more notifications may be added before the queue is counted again
	chainPositions chainPositions
}

// Run consumes a topic until ctx ends. Any number may run at once.
func (c *Consumer) Run(ctx context.Context, subscriber message.Subscriber, topic string) error {
	messages, err := subscriber.Subscribe(ctx, topic)
	if err != nil {
		return fmt.Errorf("subscribe to %s: %w", topic, err)
	}
	c.chainPositions = chainPositions{}
	outage := telemetry.NewOutage(c.Log, "queueing notifications")
	for first := range messages {
		batch := gather(first, messages)
		err := c.consume(ctx, batch)
		outage.Note(ctx, err)
		acknowledge := (*message.Message).Ack
		if err != nil {
			acknowledge = (*message.Message).Nack
			wait.For(ctx, retryPause) // a message that is refused comes back at once
		}
		for _, msg := range batch {
			acknowledge(msg)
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
	var named subjects
	reached := map[int]time.Time{}
	for _, msg := range batch {
		from := kafka.DeliveryOf(msg)
		read, err := named.read(msg.Payload)
		if read.Epoch != 0 && c.chainPositions.missed(from, read) {
			gaps.Inc()
			c.Log.ErrorContext(ctx, "Kafka has lost a message, so notifications may be missing", "partition", from.Partition, "offset", from.At.Offset)
		}
		if err != nil { // trying again would not help, and Check finds any notification that it called for
			unreadable.Inc()
			c.Log.ErrorContext(ctx, "the notifier cannot read a message", "partition", from.Partition, "offset", from.At.Offset)
		}
		if !read.Watermark.IsZero() {
			reached[from.Partition] = read.Watermark
		}
	}
	for some := range slices.Chunk(named.devices, subjectsAtOnce) {
		if err := c.enqueue(ctx, subjects{devices: some}); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(named.batches, subjectsAtOnce) {
		if err := c.enqueue(ctx, subjects{batches: some}); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(named.transfers, subjectsAtOnce) {
		if err := c.enqueue(ctx, subjects{transfers: some}); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(named.transactions, transactionsAtOnce) {
		if err := c.enqueue(ctx, subjects{transactions: some}); err != nil {
			return err
		}
	}
	for partition, watermark := range reached {
		watermarks.WithLabelValues(strconv.Itoa(partition)).Set(float64(watermark.UnixMilli()) / 1000)
	}
	return nil
}

// awaitRoom waits while the queue is long, which leaves the backlog in Kafka.
func (c *Consumer) awaitRoom(ctx context.Context) error {
	for c.room <= 0 {
		pending, _, err := queue{c.Pool}.count(ctx)
		if err != nil {
			return fmt.Errorf("count the queue: %w", err)
		}
		if pending <= maxPending-addedPerCount {
			c.room = addedPerCount
		} else {
			wait.For(ctx, time.Second) // counting is not cheap, and the queue holds two seconds of the peak
		}
	}
	return nil
}

func (c *Consumer) enqueue(ctx context.Context, some subjects) error {
	if err := c.awaitRoom(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	owed, err := queue{c.Pool}.owedAbout(ctx, some)
	if err != nil {
		return fmt.Errorf("read what is owed: %w", err)
	}
	c.room -= len(owed)
	return queue{c.Pool}.add(ctx, owed)
}
