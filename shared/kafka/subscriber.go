package kafka

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

// SubscriberConfig describes a member of a consumer group.
type SubscriberConfig struct {
	Cluster Cluster
	Group   string
	Log     *slog.Logger

	// Layout is what SubscribeInitialize creates a topic with.
	Layout TopicLayout

	// LastApplied is for a consumer that stores its position together with its
	// data. It returns the last message applied from a partition, or the zero
	// Position. Reading resumes after that message, at the start and after each
	// Nack; if the message is gone, at the partition's end. Without LastApplied,
	// the group's offsets are committed to Kafka, and a new group starts at the
	// oldest message.
	LastApplied func(ctx context.Context, partition int) (Position, error)
}

// Subscriber is a message.Subscriber. Each partition has one message in flight,
// and delivery is at least once.
type Subscriber struct {
	config SubscriberConfig

	mu      sync.Mutex
	closed  context.Context //nolint:containedctx // ends every subscription on Close
	close   context.CancelFunc
	running sync.WaitGroup
}

// NewSubscriber returns a subscriber. It connects on Subscribe, and keeps
// trying for as long as the brokers or the topic are missing.
func NewSubscriber(config SubscriberConfig) *Subscriber {
	s := &Subscriber{config: config}
	s.closed, s.close = context.WithCancel(context.Background())
	return s
}

// SubscribeInitialize implements message.SubscribeInitializer.
func (s *Subscriber) SubscribeInitialize(topic string) error {
	client, transport := s.config.Cluster.client()
	defer transport.CloseIdleConnections()
	return ensureTopic(s.closed, client, topic, s.config.Layout)
}

// Subscribe delivers a topic's messages until ctx ends or the subscriber closes.
func (s *Subscriber) Subscribe(ctx context.Context, topic string) (<-chan *message.Message, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed.Err() != nil {
		return nil, errors.New("the subscriber is closed")
	}
	out := make(chan *message.Message)
	s.running.Go(func() {
		defer close(out)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.closed, cancel)()
		outage := telemetry.NewOutage(s.config.Log, "joining consumer group "+s.config.Group)
		for ok := true; ok; ok = wait.For(ctx, retryPause) {
			// A new client each time, because an old one remembers topics that have been lost.
			client, transport := s.config.Cluster.client()
			outage.Note(ctx, subscription{SubscriberConfig: s.config, topic: topic, client: client, out: out}.stayInGroup(ctx, outage))
			transport.CloseIdleConnections()
		}
	})
	return out, nil
}

// Close ends every subscription and leaves the group. It may be called more than once.
func (s *Subscriber) Close() error {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.running.Wait()
	return nil
}
