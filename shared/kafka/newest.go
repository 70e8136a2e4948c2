package kafka

import (
	"context"
	"errors"
	"sync"

	kafkago "github.com/segmentio/kafka-go"
)

// partitionsSampled bounds the work on a wide topic. A sample is enough, since
// every round of the relay sends each partition a message.
const partitionsSampled = 8

// ErrForbidden means that the broker does not let this user read the topic.
var ErrForbidden error = kafkago.TopicAuthorizationFailed

// Newest returns the last payload in each of a topic's first partitions. A topic that
// does not exist has none. With an error, it still returns those that it could read.
func (c Cluster) Newest(ctx context.Context, topic string) ([][]byte, error) {
	client, transport := c.client()
	defer transport.CloseIdleConnections()
	partitions, err := countPartitions(ctx, client, topic)
	if errors.Is(err, kafkago.UnknownTopicOrPartition) {
		return nil, nil
	}
	partitions = min(partitions, partitionsSampled)
	payloads, failures := make([][]byte, partitions), make([]error, partitions)
	var reading sync.WaitGroup
	for partition := range partitions {
		reading.Go(func() {
			payloads[partition], failures[partition] = partitionLog{client: client, topic: topic, partition: partition}.newest(ctx)
		})
	}
	reading.Wait()
	return payloads, errors.Join(err, errors.Join(failures...))
}

// newest returns nil for an empty partition.
func (l partitionLog) newest(ctx context.Context) ([]byte, error) {
	listed, err := l.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{Topics: map[string][]kafkago.OffsetRequest{
		l.topic: {kafkago.FirstOffsetOf(l.partition), kafkago.LastOffsetOf(l.partition)},
	}})
	if err != nil {
		return nil, err
	}
	ends := listed.Topics[l.topic][0] // kafka-go lists each partition that was asked for
	if ends.Error != nil || ends.LastOffset <= max(ends.FirstOffset, 0) {
		return nil, ends.Error
	}
	records, err := l.fetch(ctx, ends.LastOffset-1, 1)
	if len(records) == 0 {
		return nil, err
	}
	return records[len(records)-1].payload, nil
}
