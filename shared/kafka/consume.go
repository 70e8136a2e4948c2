package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/ThreeDotsLabs/watermill/message"
	kafkago "github.com/segmentio/kafka-go"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

// Position names one message of a partition. The offset alone would not: a
// topic that is deleted and created again uses the same offsets.
type Position struct {
	Offset int64
	UUID   string
}

// Delivery says where a message came from.
type Delivery struct {
	Partition int
	At        Position
	// After is the message just before this one, for a subscriber with
	// LastApplied. It is zero if messages may have been missed.
	After Position
}

type deliveryKey struct{}

// DeliveryOf returns the origin of a message that a Subscriber delivered.
func DeliveryOf(msg *message.Message) Delivery {
	delivery, _ := msg.Context().Value(deliveryKey{}).(Delivery)
	return delivery
}

var errNacked = errors.New("the consumer refused a message")

// consume delivers one partition until ctx ends.
func (s subscription) consume(ctx context.Context, generation *kafkago.Generation, assigned kafkago.PartitionAssignment) {
	log := partitionLog{client: s.client, topic: s.topic, partition: assigned.ID}
	outage := telemetry.NewOutage(s.Log, fmt.Sprintf("consuming %s/%d", s.topic, assigned.ID))
	next := assigned.Offset
	for ok := true; ok; ok = wait.For(ctx, retryPause) {
		if s.LastApplied != nil {
			outage.Note(ctx, s.followConsumer(ctx, log, outage))
		} else {
			outage.Note(ctx, s.followGroup(ctx, log, outage, generation, &next))
		}
	}
}

// followGroup delivers from the group's offset on, and commits what is acked.
func (s subscription) followGroup(ctx context.Context, log partitionLog, outage *telemetry.Outage, generation *kafkago.Generation, next *int64) error {
	for {
		records, err := log.read(ctx, *next)
		if errors.Is(err, kafkago.OffsetOutOfRange) {
			s.Log.ErrorContext(ctx, "messages were lost before they were consumed", "topic", s.topic, "partition", log.partition, "offset", *next)
			*next = kafkago.FirstOffset
		}
		if err != nil {
			return err
		}
		committed := *next
		for _, r := range records {
			// Kafka never sends a fetched message again, so a Nack is redelivered from here.
			for err = errNacked; errors.Is(err, errNacked); {
				err = s.deliver(ctx, r, Delivery{Partition: log.partition, At: r.Position})
			}
			if err != nil {
				break
			}
			*next = r.Offset + 1
		}
		if *next != committed {
			err = errors.Join(err, generation.CommitOffsets(map[string]map[int]int64{s.topic: {log.partition: *next}}))
		}
		if err != nil {
			return err
		}
		outage.Note(ctx, nil)
	}
}

// followConsumer delivers what follows the consumer's own position.
func (s subscription) followConsumer(ctx context.Context, log partitionLog, outage *telemetry.Outage) error {
	last, err := s.LastApplied(ctx, log.partition)
	if err != nil {
		return fmt.Errorf("find the last message applied: %w", err)
	}
	for {
		records, unbroken, err := log.readAfter(ctx, last)
		if err != nil {
			return err
		}
		if !unbroken {
			last = Position{}
		}
		for _, r := range records {
			if err := s.deliver(ctx, r, Delivery{Partition: log.partition, At: r.Position, After: last}); err != nil {
				return err
			}
			last = r.Position
			outage.Note(ctx, nil)
		}
	}
}

// deliver hands over one message and waits for its Ack or Nack.
func (s subscription) deliver(ctx context.Context, r record, delivery Delivery) error {
	untilSettled, cancel := context.WithCancel(context.WithValue(ctx, deliveryKey{}, delivery))
	defer cancel()
	msg := message.NewMessage(r.UUID, r.payload)
	for _, header := range r.headers {
		msg.Metadata.Set(header.Key, string(header.Value))
	}
	msg.SetContext(untilSettled)

	select {
	case s.out <- msg:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-msg.Acked():
		return nil
	case <-msg.Nacked():
		return errNacked
	case <-ctx.Done():
		return ctx.Err()
	}
}
