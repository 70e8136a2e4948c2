package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	kafkago "github.com/segmentio/kafka-go"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

// subscription is one membership of the consumer group, from joining it until leaving.
type subscription struct {
	SubscriberConfig
	topic  string
	client *kafkago.Client
	out    chan<- *message.Message
}

// stayInGroup runs a worker for each partition that the group assigns, until the
// topic changes or the group fails. A kafka-go Reader would be shorter, but goes
// on delivering after a rebalance.
func (s subscription) stayInGroup(ctx context.Context, outage *telemetry.Outage) error {
	// A member that joins before the topic exists is never given a partition.
	partitions, err := countPartitions(ctx, s.client, s.topic)
	if err != nil {
		return err
	}
	balancer := &countingBalancer{topic: s.topic}
	balancer.partitions.Store(int64(partitions))
	group, err := kafkago.NewConsumerGroup(kafkago.ConsumerGroupConfig{
		ID:                s.Group,
		Brokers:           s.Cluster.Brokers,
		Topics:            []string{s.topic},
		Dialer:            &kafkago.Dialer{Timeout: dialTimeout, DialFunc: s.Cluster.dial(), SASLMechanism: s.Cluster.SASL}, // apart from the client's
		GroupBalancers:    []kafkago.GroupBalancer{balancer},
		HeartbeatInterval: 500 * time.Millisecond,
		SessionTimeout:    6 * time.Second, // the least that a broker allows by default
		RebalanceTimeout:  6 * time.Second,
		JoinGroupBackoff:  retryPause,
	})
	if err != nil {
		return fmt.Errorf("configure the group: %w", err)
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	defer group.Close()
	ctx, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	workers.Go(func() { leave(s.watchTopic(ctx, balancer)) })

	for {
		generation, err := group.Next(ctx)
		if errors.Is(err, kafkago.RebalanceInProgress) {
			continue
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		outage.Note(ctx, nil)
		for _, assigned := range generation.Assignments[s.topic] {
			workers.Add(1)
			generation.Start(func(untilRebalance context.Context) {
				defer workers.Done()
				ctx, cancel := context.WithCancel(ctx)
				defer cancel()
				defer context.AfterFunc(untilRebalance, cancel)()
				s.consume(ctx, generation, assigned)
				<-untilRebalance.Done() // kafka-go answers an early return by joining again
			})
		}
	}
}

// watchTopic returns once the topic's partitions are not those that were assigned.
//
// kafka-go's WatchPartitionChanges will not do. While a topic is missing it
// rebalances without a pause and asks the broker to create it, and if the topic
// comes back just after an assignment it leaves the group with no partition for good.
func (s subscription) watchTopic(ctx context.Context, balancer *countingBalancer) error {
	for wait.For(ctx, retryPause) {
		partitions, err := countPartitions(ctx, s.client, s.topic)
		if errors.Is(err, kafkago.UnknownTopicOrPartition) {
			return err
		}
		if shared := balancer.partitions.Load(); err == nil && int64(partitions) != shared {
			return fmt.Errorf("topic %s has %d partitions, and the group knows of %d", s.topic, partitions, shared)
		}
	}
	return nil
}

// countingBalancer notes how many partitions a topic had when this member last assigned them.
type countingBalancer struct {
	kafkago.RangeGroupBalancer
	topic      string
	partitions atomic.Int64
}

func (b *countingBalancer) AssignGroups(members []kafkago.GroupMember, partitions []kafkago.Partition) kafkago.GroupMemberAssignments {
	var count int64
	for _, partition := range partitions {
		if partition.Topic == b.topic {
			count++
		}
	}
	b.partitions.Store(count)
	return b.RangeGroupBalancer.AssignGroups(members, partitions)
}
