// Package pubsub tests shared/kafka against a real broker: the embedded one, or
// Apache Kafka with KAFKA=apache.
package pubsub

import (
	"crypto/rand"
	"log/slog"
	"os"
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/pubsub/tests"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/kafka"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// The suite's TestReconnect is skipped, because it races on a slice of its own.
// TestDeliveryGoesOnAfterTheBrokerIsKilled takes its place.
func TestWatermillSuite(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	// The suite has time limits of its own, so it sends its thousands of messages only in `make test-kafka`, which runs nothing beside it.
	crowded := os.Getenv("ONLY_SLOW") != ""
	for _, layout := range []struct {
		name       string
		partitions int
		features   tests.Features
	}{
		{"one partition", 1, tests.Features{ConsumerGroups: true, Persistent: true, GuaranteedOrder: true, ForceShort: crowded}},
		{"four partitions", 4, tests.Features{ConsumerGroups: true, Persistent: true, ForceShort: true}},
	} {
		t.Run(layout.name, func(t *testing.T) {
			t.Parallel()
			inGroup := func(t *testing.T, group string) (message.Publisher, message.Subscriber) {
				return connect(t, group, layout.partitions)
			}
			// A group for each test, or every test's members would rebalance the others'.
			tests.TestPubSub(t, layout.features, func(t *testing.T) (message.Publisher, message.Subscriber) {
				return inGroup(t, t.Name())
			}, inGroup)
		})
	}
}

// The suite has this test for subscribers that share no group.
func TestEachNewGroupReceivesOldMessages(t *testing.T) {
	t.Parallel()
	suite := tests.TestContext{TestID: tests.NewTestID(), Features: tests.Features{NewSubscriberReceivesOldMessages: true}}
	tests.TestNewSubscriberReceivesOldMessages(t, suite, func(t *testing.T) (message.Publisher, message.Subscriber) {
		return connect(t, rand.Text(), 1)
	})
}

func connect(t *testing.T, group string, partitions int) (message.Publisher, message.Subscriber) {
	t.Helper()
	cluster := kafka.Cluster{Brokers: []string{testbed.Kafka(t).Address}}
	publisher := kafka.NewPublisher(cluster)
	subscriber := kafka.NewSubscriber(kafka.SubscriberConfig{
		Cluster: cluster, Group: group, Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Layout: kafka.TopicLayout{Partitions: partitions},
	})
	t.Cleanup(func() {
		_ = publisher.Close()
		_ = subscriber.Close()
	})
	return publisher, patientSubscriber{subscriber, topic{t: t, cluster: cluster}, partitions}
}

// patientSubscriber waits for a new topic to be usable, because the suite
// publishes to it at once and retries with no pause.
type patientSubscriber struct {
	*kafka.Subscriber
	topic      topic
	partitions int
}

func (s patientSubscriber) SubscribeInitialize(name string) error {
	if err := s.Subscriber.SubscribeInitialize(name); err != nil {
		return err
	}
	s.topic.name = name
	s.topic.awaitLeaders(s.partitions)
	return nil
}
