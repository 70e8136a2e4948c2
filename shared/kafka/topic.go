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

// TopicLayout says how to create a topic. It gets three copies, two of which must
// be in sync, or as near to that as the cluster has brokers for.
type TopicLayout struct {
	Partitions int
	Retention  time.Duration // the cluster's default if zero
}

func ensureTopic(ctx context.Context, client *kafkago.Client, topic string, layout TopicLayout) error {
	ctx, cancel := context.WithTimeout(ctx, 3*requestTimeout)
	defer cancel()
	metadata, err := lookUp(ctx, client, topic)
	switch {
	case errors.Is(err, kafkago.UnknownTopicOrPartition):
		return createTopic(ctx, client, topic, layout, replicationFor(len(metadata.Brokers)))
	case err != nil:
		return err
	case len(metadata.Topics[0].Partitions) < layout.Partitions:
		// By default a broker creates a missing topic, with one partition, for any client that asks after it.
		return growTopic(ctx, client, topic, layout.Partitions)
	}
	return nil
}

// lookUp returns the cluster's brokers even with the error that the topic is unknown.
func lookUp(ctx context.Context, client *kafkago.Client, topic string) (*kafkago.MetadataResponse, error) {
	metadata, err := client.Metadata(ctx, &kafkago.MetadataRequest{Topics: []string{topic}})
	if err != nil {
		return &kafkago.MetadataResponse{}, fmt.Errorf("look up topic %s: %w", topic, err)
	}
	if err := metadata.Topics[0].Error; err != nil {
		return metadata, fmt.Errorf("look up topic %s: %w", topic, err)
	}
	return metadata, nil
}

func countPartitions(ctx context.Context, client *kafkago.Client, topic string) (int, error) {
	metadata, err := lookUp(ctx, client, topic)
	if err != nil {
		return 0, err
	}
	return len(metadata.Topics[0].Partitions), nil
}

func createTopic(ctx context.Context, client *kafkago.Client, topic string, layout TopicLayout, wanted replication) error {
	create := func(replicas int, settings ...kafkago.ConfigEntry) error {
		if layout.Retention > 0 {
			settings = append(settings, kafkago.ConfigEntry{ConfigName: "retention.ms", ConfigValue: strconv.FormatInt(layout.Retention.Milliseconds(), 10)})
		}
		created, err := client.CreateTopics(ctx, &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{
			{Topic: topic, NumPartitions: layout.Partitions, ReplicationFactor: replicas, ConfigEntries: settings},
		}})
		if err != nil {
			return err
		}
		return created.Errors[topic]
	}
	err := create(wanted.replicas, kafkago.ConfigEntry{ConfigName: inSyncSetting, ConfigValue: strconv.Itoa(wanted.inSync)})
	if errors.Is(err, kafkago.PolicyViolation) || errors.Is(err, kafkago.InvalidConfiguration) {
		err = create(-1) // a hosted cluster may insist on its own replication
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
