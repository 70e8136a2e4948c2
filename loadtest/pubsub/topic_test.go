package pubsub

import (
	"context"
	"crypto/rand"
	"log/slog"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/kafka"
)

const (
	patience  = time.Minute
	pollEvery = 20 * time.Millisecond
)

// topic is a test's own topic, with a publisher and a consumer group.
type topic struct {
	t         *testing.T
	name      string
	cluster   kafka.Cluster
	publisher *kafka.Publisher
}

// missingTopic returns a topic that has yet to be created.
func missingTopic(t *testing.T) topic {
	t.Helper()
	cluster := kafka.Cluster{Brokers: []string{testbed.Kafka(t).Address}}
	publisher := kafka.NewPublisher(cluster)
	t.Cleanup(func() { assert.NoError(t, publisher.Close()) })
	return topic{t: t, name: rand.Text(), cluster: cluster, publisher: publisher}
}

func newTopic(t *testing.T, partitions int) topic {
	t.Helper()
	created := missingTopic(t)
	created.ensure(partitions)
	return created
}

// ensure uses a new connection, which has no memory of a deleted topic.
func (p topic) ensure(partitions int) {
	p.t.Helper()
	require.EventuallyWithT(p.t, func(c *assert.CollectT) {
		creator := kafka.NewPublisher(p.cluster)
		defer creator.Close()
		require.NoError(c, creator.EnsureTopic(p.t.Context(), p.name, kafka.TopicLayout{Partitions: partitions}))
		require.GreaterOrEqual(c, p.partitions(c), partitions)
	}, patience, pollEvery)
	p.awaitLeaders(partitions)
}

// awaitLeaders is for Apache Kafka, which lists a partition before it takes messages for it.
func (p topic) awaitLeaders(partitions int) {
	p.t.Helper()
	var ends []kafkago.OffsetRequest
	for partition := range partitions {
		ends = append(ends, kafkago.LastOffsetOf(partition))
	}
	assert.EventuallyWithT(p.t, func(c *assert.CollectT) {
		admin, done := p.admin()
		defer done()
		listed, err := admin.ListOffsets(p.t.Context(), &kafkago.ListOffsetsRequest{Topics: map[string][]kafkago.OffsetRequest{p.name: ends}})
		require.NoError(c, err)
		for _, end := range listed.Topics[p.name] {
			require.NoError(c, end.Error)
		}
	}, patience, pollEvery)
}

func (p topic) admin() (client *kafkago.Client, done func()) {
	transport := &kafkago.Transport{}
	return &kafkago.Client{Addr: kafkago.TCP(p.cluster.Brokers...), Transport: transport, Timeout: patience}, transport.CloseIdleConnections
}

// partitions is zero for a topic that does not exist.
func (p topic) partitions(t require.TestingT) int {
	admin, done := p.admin()
	defer done()
	metadata, err := admin.Metadata(p.t.Context(), &kafkago.MetadataRequest{Topics: []string{p.name}})
	require.NoError(t, err)
	return len(metadata.Topics[0].Partitions)
}

func (p topic) delete() {
	p.t.Helper()
	admin, done := p.admin()
	defer done()
	deleted, err := admin.DeleteTopics(p.t.Context(), &kafkago.DeleteTopicsRequest{Topics: []string{p.name}})
	require.NoError(p.t, err)
	require.NoError(p.t, deleted.Errors[p.name])
	require.EventuallyWithT(p.t, func(c *assert.CollectT) { require.Zero(c, p.partitions(c)) }, patience, pollEvery)
}

// members returns how many consumers are in the topic's group.
func (p topic) members(t require.TestingT) int {
	admin, done := p.admin()
	defer done()
	groups, err := admin.DescribeGroups(p.t.Context(), &kafkago.DescribeGroupsRequest{GroupIDs: []string{p.name}})
	require.NoError(t, err)
	return len(groups.Groups[0].Members)
}

func messagesFor(partition int, uuids ...string) (messages []*message.Message) {
	for _, uuid := range uuids {
		msg := message.NewMessage(uuid, []byte("payload of "+uuid))
		kafka.SetPartition(msg, partition)
		messages = append(messages, msg)
	}
	return messages
}

func (p topic) publish(partition int, uuids ...string) {
	p.t.Helper()
	require.NoError(p.t, p.publisher.Publish(p.name, messagesFor(partition, uuids...)...))
}

// subscribe joins the topic's group. lastApplied may be nil.
func (p topic) subscribe(lastApplied func(context.Context, int) (kafka.Position, error)) (messages <-chan *message.Message, leave func()) {
	p.t.Helper()
	subscriber := kafka.NewSubscriber(kafka.SubscriberConfig{
		Cluster: p.cluster, Group: p.name, Log: slog.New(slog.NewTextHandler(p.t.Output(), nil)), LastApplied: lastApplied,
	})
	leave = func() { assert.NoError(p.t, subscriber.Close()) }
	p.t.Cleanup(leave)
	messages, err := subscriber.Subscribe(p.t.Context(), p.name)
	require.NoError(p.t, err)
	return messages, leave
}

// next returns a message that has been neither acked nor nacked.
func next(t *testing.T, messages <-chan *message.Message) *message.Message {
	t.Helper()
	select {
	case msg, open := <-messages:
		require.True(t, open, "the subscription ended")
		return msg
	case <-time.After(patience):
		require.FailNow(t, "no message came")
		return nil
	}
}

// await acks messages up to the one with a UUID, and returns where that came from.
func await(t *testing.T, messages <-chan *message.Message, uuid string) kafka.Delivery {
	t.Helper()
	for {
		msg := next(t, messages)
		if msg.Ack(); msg.UUID == uuid {
			return kafka.DeliveryOf(msg)
		}
	}
}

// publishUntilReceived is for a subscriber that starts at a partition's end,
// and so misses what is published before it gets there.
func (p topic) publishUntilReceived(messages <-chan *message.Message) *message.Message {
	p.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		p.publish(0, "new-"+rand.Text())
		select {
		case msg := <-messages:
			return msg
		case <-time.After(100 * time.Millisecond):
		}
	}
	require.FailNow(p.t, "no message came")
	return nil
}
