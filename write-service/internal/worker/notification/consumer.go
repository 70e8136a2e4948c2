package notification

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Group is the consumers' group. It is their own, so that they hold up no projector.
const Group = "wonjang-notifier"

const (
	messagesAtOnce = 16
	// The relay publishes to every partition at once, and a round costs much the same for one message as for all.
	gatherFor = 5 * time.Millisecond
	// Each consumer may add this many notifications before it counts the queue again.
	addedPerCount = 1000
	retryPause    = 500 * time.Millisecond
)

// consumer bundles the notifications that the ledger's events call for.
//
// An event only says which transfer, transaction or device to look at, and the ledger says what is owed.
// So repeats and reordering change nothing, and no customer is told of a transfer
// that a restore has lost, or that someone with access to Kafka made up.
type consumer struct {
	Notifier
	sender *sender

	room       int // how many more notifications may be added before the queue is counted again
	partitions int // of the ledger
}

// arrival is a message from Kafka.
type arrival struct {
	from    kafka.Delivery
	payload []byte
}

func (c *consumer) run(ctx context.Context, subscriber message.Subscriber, topic string) error {
	messages, err := subscriber.Subscribe(ctx, topic)
	if err != nil {
		return fmt.Errorf("subscribe to %s: %w", topic, err)
	}
	outage := telemetry.NewOutage(c.Log, "queueing notifications")
	for first := range messages {
		round := gather(first, messages, min(c.partitions, messagesAtOnce))
		arrivals := make([]arrival, len(round))
		for i, msg := range round {
			arrivals[i] = arrival{kafka.DeliveryOf(msg), msg.Payload}
		}
		err := c.consume(ctx, arrivals)
		outage.Note(ctx, err)
		acknowledge := (*message.Message).Ack
		if err != nil {
			acknowledge = (*message.Message).Nack
			wait.For(ctx, retryPause) // a message that is refused comes back at once
		}
		for _, msg := range round {
			acknowledge(msg)
		}
	}
	return nil
}

// gather adds the messages that come soon, which is one for each partition at most.
func gather(first *message.Message, more <-chan *message.Message, most int) []*message.Message {
	round, late := []*message.Message{first}, time.After(gatherFor)
	for len(round) < most {
		select {
		case msg, open := <-more:
			if !open {
				return round
			}
			round = append(round, msg)
		case <-late:
			return round
		}
	}
	return round
}

// consume stores what some messages call for and how far they reach, in one commit.
func (c *consumer) consume(ctx context.Context, arrivals []arrival) error {
	if err := c.awaitRoom(ctx); err != nil {
		return err
	}
	var named subjects
	read := make([]envelope, len(arrivals))
	for i, a := range arrivals {
		read[i] = named.read(a.payload)
	}
	// A commit that a shutdown interrupted would leave its bundles to wait out their lease.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	moved, err := c.follow(ctx, arrivals, read)
	if err != nil {
		return fmt.Errorf("read the notifier's positions: %w", err)
	}
	owed, err := notTakenUp(ctx, c.Pool, named)
	if err != nil {
		return fmt.Errorf("read what is owed: %w", err)
	}
	bundles := bundlesOf(owed, Pending)
	taken := c.sender.lease(bundles)
	if err := (queue{c.Pool}).add(ctx, bundles, moved.positions); err != nil {
		return fmt.Errorf("add bundles: %w", err)
	}
	c.room -= len(owed)
	c.sender.hand(bundles[:taken], bundles[taken:])
	c.report(ctx, arrivals, read, moved.gaps)
	for _, period := range moved.periods {
		if err := queries.On(c.Pool).ExtendNotifiedPeriod(ctx, period); err != nil {
			return fmt.Errorf("extend a period: %w", err)
		}
	}
	return nil
}

// progress is what some messages prove, once their notifications are in bundles.
type progress struct {
	positions map[int]position // those that have changed
	periods   []queries.ExtendNotifiedPeriodParams
	gaps      []kafka.Delivery
}

// follow starts from the stored positions, so it notices a loss across a restart or a change of worker too.
func (c *consumer) follow(ctx context.Context, arrivals []arrival, read []envelope) (moved progress, err error) {
	var partitions []int
	for _, a := range arrivals {
		partitions = append(partitions, a.from.Partition)
	}
	view, err := queries.On(c.Pool).GetNotifierView(ctx, partitions)
	if err != nil {
		return moved, err
	}
	positions := map[int]position{}
	if err := json.Unmarshal(view.Positions, &positions); err != nil {
		return moved, err
	}
	c.partitions, moved.positions = view.Partitions, map[int]position{}
	for i, a := range arrivals {
		partition := a.from.Partition
		before := positions[partition]
		after, gap := before.after(read[i], reading{view.Epoch, view.NewestPage, view.Cutoff.UTC(), view.Now.UTC()})
		if !reflect.DeepEqual(before, after) {
			positions[partition], moved.positions[partition] = after, after
		}
		if gap {
			moved.gaps = append(moved.gaps, a.from)
		}
		if after.Through.After(later(before.Through, after.Since)) && partition < view.Partitions {
			moved.periods = append(moved.periods, queries.ExtendNotifiedPeriodParams{
				Epoch: after.Epoch, Partition: partition, Since: after.Since, Through: after.Through,
			})
		}
	}
	return moved, nil
}

func (c *consumer) report(ctx context.Context, arrivals []arrival, read []envelope, afterGaps []kafka.Delivery) {
	for i, a := range arrivals {
		if slices.Contains(afterGaps, a.from) {
			gaps.Inc()
			c.Log.ErrorContext(ctx, "Kafka has lost a message, so notifications may be missing", "partition", a.from.Partition, "offset", a.from.At.Offset)
		}
		if !read[i].whole { // trying again would not help, and Check finds any notification that it called for
			unreadable.Inc()
			c.Log.ErrorContext(ctx, "the notifier cannot read a message", "partition", a.from.Partition, "offset", a.from.At.Offset)
		}
		if at := read[i].Watermark; !at.IsZero() {
			watermarks.WithLabelValues(strconv.Itoa(a.from.Partition)).Set(float64(at.UnixMilli()) / 1000)
		}
	}
}

// awaitRoom waits while the queue is long, which leaves the backlog in Kafka.
func (c *consumer) awaitRoom(ctx context.Context) error {
	for c.room <= 0 {
		pending, err := queue{c.Pool}.count(ctx)
		if err != nil {
			return fmt.Errorf("count the queue: %w", err)
		}
		if pending.hasRoomFor(addedPerCount) {
			c.room = addedPerCount
		} else {
			wait.For(ctx, retryPause) // the queue holds two seconds of the peak
		}
	}
	return nil
}
