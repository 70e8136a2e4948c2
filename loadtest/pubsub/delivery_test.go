package pubsub

import (
	"bytes"
	"crypto/rand"
	"strconv"
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/kafka"
)

// Not parallel, because every test uses this broker.
func TestDeliveryGoesOnAfterTheBrokerIsKilled(t *testing.T) {
	topic, broker := newTopic(t, 1), testbed.Kafka(t)
	messages, _ := topic.subscribe(nil)
	topic.publish(0, "first", "acknowledged")
	await(t, messages, "first")

	broker.Kill()
	refusal := topic.publisher.Publish(topic.name, messagesFor(0, "refused")...)
	require.NoError(t, broker.Start(t.Context()))
	require.Error(t, refusal, "no broker had the message")

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		require.NoError(c, topic.publisher.Publish(topic.name, messagesFor(0, "later")...))
	}, patience, pollEvery)
	assert.EqualValues(t, 1, await(t, messages, "acknowledged").At.Offset)
	assert.EqualValues(t, 2, await(t, messages, "later").At.Offset)
}

func TestAMessageGoesToTheChosenPartition(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 4)
	for partition := range 4 {
		topic.publish(partition, "same key")
	}
	messages, _ := topic.subscribe(nil)
	var partitions []int
	for range 4 {
		msg := next(t, messages)
		msg.Ack()
		partitions = append(partitions, kafka.DeliveryOf(msg).Partition)
		assert.Empty(t, msg.Metadata, "the choice is no part of the message")
	}
	assert.ElementsMatch(t, []int{0, 1, 2, 3}, partitions)
}

// A fetch holds 64 KiB, and Apache Kafka cuts the batch that does not fit.
func TestABacklogOfLargeMessagesArrivesWholeAndInOrder(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 1)
	var sent []*message.Message
	for i, size := range []int{kafka.MaxPayload, 1, 25 << 10, 25 << 10, 25 << 10, kafka.MaxPayload, 0} {
		payload := make([]byte, size)
		_, _ = rand.Read(payload)
		sent = append(sent, message.NewMessage(strconv.Itoa(i), payload))
		require.NoError(t, topic.publisher.Publish(topic.name, sent[i]))
	}
	messages, _ := topic.subscribe(nil)
	for _, want := range sent {
		got := next(t, messages)
		got.Ack()
		require.Equal(t, want.UUID, got.UUID)
		require.True(t, bytes.Equal(want.Payload, got.Payload), "the payload of message %s changed", want.UUID)
	}
}

func TestAGroupResumesAfterWhatItAcked(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 1)
	topic.publish(0, "acked", "in flight")
	messages, leave := topic.subscribe(nil)
	await(t, messages, "acked")
	require.Equal(t, "in flight", next(t, messages).UUID)
	leave()

	messages, _ = topic.subscribe(nil)
	assert.Equal(t, "in flight", next(t, messages).UUID)
}

func TestASubscriberWaitsForItsTopic(t *testing.T) {
	t.Parallel()
	topic := missingTopic(t)
	messages, _ := topic.subscribe(nil)
	require.Error(t, topic.publisher.Publish(topic.name, messagesFor(0, "too soon")...))

	topic.ensure(2)
	topic.publish(1, "in time") // by a publisher that last heard that there was no such topic
	assert.Equal(t, 1, await(t, messages, "in time").Partition)
}

// A member that stayed would have a broker with default settings create the
// topic with one partition, or be left with no partition once it was back.
func TestASubscriberLeavesItsGroupWhileTheTopicIsGone(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 2)
	messages, _ := topic.subscribe(nil)
	topic.publish(0, "before")
	await(t, messages, "before")
	require.Equal(t, 1, topic.members(t))

	topic.delete()
	require.EventuallyWithT(t, func(c *assert.CollectT) { require.Zero(c, topic.members(c)) }, patience, pollEvery)
	assert.Zero(t, topic.partitions(t))

	topic.ensure(2)
	topic.publish(1, "after")
	assert.Equal(t, 1, await(t, messages, "after").Partition)
}

func TestATopicWithTooFewPartitionsGrows(t *testing.T) {
	t.Parallel()
	topic := newTopic(t, 1)
	messages, _ := topic.subscribe(nil)
	topic.publish(0, "before")
	await(t, messages, "before")

	topic.ensure(3)
	topic.ensure(2)
	assert.Equal(t, 3, topic.partitions(t), "it never shrinks")
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		require.NoError(c, topic.publisher.Publish(topic.name, messagesFor(2, "after")...))
	}, patience, pollEvery)
	assert.Equal(t, 2, await(t, messages, "after").Partition)
}
