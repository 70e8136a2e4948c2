package kafka

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	kafkago "github.com/segmentio/kafka-go"
)

// TopicName is a flag that names a topic.
type TopicName string

var legalTopicName = regexp.MustCompile(`^[\w.-]{1,249}$`)

// UnmarshalText refuses a name that the broker would.
func (n *TopicName) UnmarshalText(text []byte) error {
	name := string(text)
	if !legalTopicName.MatchString(name) || name == "." || name == ".." {
		return errors.New("must be 1 to 249 letters, digits, dots, hyphens or underscores")
	}
	*n = TopicName(name)
	return nil
}

// TopicLayout says how to create a topic. Its replication is the cluster's default.
type TopicLayout struct {
	Partitions int
	Retention  time.Duration // the cluster's default if zero
}

func ensureTopic(ctx context.Context, client *kafkago.Client, topic string, layout TopicLayout) error {
	ctx, cancel := context.WithTimeout(ctx, 3*requestTimeout)
	defer cancel()
	partitions, err := countPartitions(ctx, client, topic)
	switch {
	case errors.Is(err, kafkago.UnknownTopicOrPartition):
		return createTopic(ctx, client, topic, layout)
	case err != nil:
		return err
	case partitions < layout.Partitions:
		// By default a broker creates a missing topic, with one partition, for any client that asks after it.
		return growTopic(ctx, client, topic, layout.Partitions)
	}
	return nil
}

func countPartitions(ctx context.Context, client *kafkago.Client, topic string) (int, error) {
	metadata, err := client.Metadata(ctx, &kafkago.MetadataRequest{Topics: []string{topic}})
	if err == nil {
		err = metadata.Topics[0].Error
	}
	if err != nil {
		return 0, fmt.Errorf("look up topic %s: %w", topic, err)
	}
	return len(metadata.Topics[0].Partitions), nil
}

func createTopic(ctx context.Context, client *kafkago.Client, topic string, layout TopicLayout) error {
	config := kafkago.TopicConfig{Topic: topic, NumPartitions: layout.Partitions, ReplicationFactor: -1}
	if layout.Retention > 0 {
		config.ConfigEntries = []kafkago.ConfigEntry{
			{ConfigName: "retention.ms", ConfigValue: strconv.FormatInt(layout.Retention.Milliseconds(), 10)},
		}
	}
	created, err := client.CreateTopics(ctx, &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{config}})
	if err == nil {
		err = created.Errors[topic]
	}
	if err != nil && !errors.Is(err, kafkago.TopicAlreadyExists) {
		return fmt.Errorf("create topic %s: %w", topic, err)
	}
	return nil
}

func growTopic(ctx context.Context, client *kafkago.Client, topic string, partitions int) error {
	grown, err := client.CreatePartitions(ctx, &kafkago.CreatePartitionsRequest{
		Topics: []kafkago.TopicPartitionsConfig{{Name: topic, Count: int32(partitions)}}, //nolint:gosec // a count of partitions fits
	})
	if err == nil {
		err = grown.Errors[topic]
	}
	if err != nil && !errors.Is(err, kafkago.InvalidPartitionNumber) { // it has that many already
		return fmt.Errorf("grow topic %s to %d partitions: %w", topic, partitions, err)
	}
	return nil
}
