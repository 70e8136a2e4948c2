package pubsub

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/kafka"
)

// bookmark is where a consumer says that it is.
type bookmark struct{ atomic.Pointer[kafka.Position] }

func bookmarkAt(position kafka.Position) *bookmark {
	var b bookmark
	b.Store(&position)
	return &b
}

func (b *bookmark) lastApplied(context.Context, int) (kafka.Position, error) { return *b.Load(), nil }

func TestDeliveryResumesAfterTheConsumersPosition(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 1)
	topic.publish(0, "a", "b", "c", "d")
	a, b, c, d := kafka.Position{UUID: "a"}, kafka.Position{Offset: 1, UUID: "b"}, kafka.Position{Offset: 2, UUID: "c"}, kafka.Position{Offset: 3, UUID: "d"}
	consumer := bookmarkAt(b)
	messages, _ := topic.subscribe(consumer.lastApplied)

	msg := next(t, messages)
	assert.Equal(t, kafka.Delivery{At: c, After: b}, kafka.DeliveryOf(msg))
	msg.Ack()
	msg = next(t, messages)
	assert.Equal(t, kafka.Delivery{At: d, After: c}, kafka.DeliveryOf(msg))

	consumer.Store(&a) // as when Redis is restored
	msg.Nack()
	assert.Equal(t, kafka.Delivery{At: b, After: a}, kafka.DeliveryOf(next(t, messages)))
}

func TestDeliveryWaitsUntilThePositionIsKnown(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 1)
	topic.publish(0, "a", "b")
	var asked atomic.Int32
	messages, _ := topic.subscribe(func(context.Context, int) (kafka.Position, error) {
		if asked.Add(1) < 3 {
			return kafka.Position{}, errors.New("the store is down")
		}
		return kafka.Position{UUID: "a"}, nil
	})
	assert.Equal(t, kafka.Position{UUID: "a"}, await(t, messages, "b").After)
}

func TestAPositionThatIsNotInTheLogStartsAtItsEnd(t *testing.T) {
	t.Parallel()
	for name, position := range map[string]kafka.Position{
		"none":            {},
		"past the end":    {Offset: 100_000, UUID: "a"},
		"another message": {Offset: 1, UUID: "of an earlier topic"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			topic := newTopic(t, 1)
			topic.publish(0, "a", "b", "c")
			messages, _ := topic.subscribe(bookmarkAt(position).lastApplied)

			first := topic.publishUntilReceived(messages)
			assert.True(t, strings.HasPrefix(first.UUID, "new-"), "got the old message %s", first.UUID)
			assert.Zero(t, kafka.DeliveryOf(first).After, "the consumer must be told of the break")
			first.Ack()
			topic.publish(0, "d")
			assert.Equal(t, kafka.DeliveryOf(first).At, kafka.DeliveryOf(next(t, messages)).After)
		})
	}
}

// The subscriber is held up meanwhile, so that it never sees its offset out of range.
func TestATopicThatIsReplacedUnseenBreaksTheChain(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 1)
	topic.publish(0, "a", "b")
	consumer := bookmarkAt(kafka.Position{UUID: "a"})
	messages, _ := topic.subscribe(consumer.lastApplied)
	held := next(t, messages)
	require.Equal(t, "b", held.UUID)

	topic.delete()
	topic.ensure(1)
	topic.publish(0, "x", "y", "z")
	consumer.Store(new(kafka.DeliveryOf(held).At))
	held.Ack()

	assert.Zero(t, kafka.DeliveryOf(topic.publishUntilReceived(messages)).After)
}
