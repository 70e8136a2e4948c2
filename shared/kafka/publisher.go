package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	kafkago "github.com/segmentio/kafka-go"
)

const (
	// MaxPayload is the largest payload that a broker takes with its default limits.
	MaxPayload = 900 << 10

	uuidHeader   = "_watermill_message_uuid" // the header that Watermill's Sarama package uses
	partitionKey = "_kafka_partition"
)

// SetPartition sends a message to one partition. Other messages are spread by UUID.
func SetPartition(msg *message.Message, partition int) {
	msg.Metadata.Set(partitionKey, strconv.Itoa(partition))
}

// Publisher is a message.Publisher.
type Publisher struct {
	writer    *kafkago.Writer
	client    *kafkago.Client
	transport *kafkago.Transport
}

// NewPublisher returns a publisher to topics that already exist.
func NewPublisher(cluster Cluster) *Publisher {
	client, transport := cluster.client()
	return &Publisher{client: client, transport: transport, writer: &kafkago.Writer{
		Addr:      client.Addr,
		Transport: transport,
		// kafka-go's defaults are no acknowledgement, round robin, and a second's
		// wait for a batch to fill.
		RequiredAcks: kafkago.RequireAll,
		Balancer:     kafkago.BalancerFunc(choosePartition),
		BatchTimeout: time.Millisecond,
		BatchSize:    32, // it makes room for that many in each batch, which seldom has more than one
		BatchBytes:   MaxPayload + 64<<10,
		Compression:  kafkago.Snappy, // events are much alike, and shrink for less than it costs to store them
		MaxAttempts:  3,
		WriteTimeout: requestTimeout,
	}}
}

// EnsureTopic creates a topic unless it exists, and adds any partitions that it lacks.
func (p *Publisher) EnsureTopic(ctx context.Context, topic string, layout TopicLayout) error {
	return ensureTopic(ctx, p.client, topic, layout)
}

func choosePartition(record kafkago.Message, partitions ...int) int {
	if chosen, ok := record.WriterData.(int); ok {
		return chosen
	}
	return kafkago.Murmur2Balancer{}.Balance(record, partitions...)
}

// Publish returns nil once every in-sync replica has all the messages. After an
// error any of them may have arrived, a later one without an earlier one
// included. So a message that must follow another goes in a later call.
func (p *Publisher) Publish(topic string, messages ...*message.Message) error {
	if len(messages) == 0 {
		return nil
	}
	records := make([]kafkago.Message, len(messages))
	for i, msg := range messages {
		records[i] = toRecord(topic, msg)
	}
	ctx, cancel := context.WithTimeout(messages[0].Context(), 3*requestTimeout)
	defer cancel()
	err := p.write(ctx, records)
	if errors.Is(err, kafkago.UnknownTopicOrPartition) { // nothing was sent, and the topic may only be new
		err = p.write(ctx, records)
	}
	if err != nil {
		return fmt.Errorf("publish to %s: %w", topic, err)
	}
	return nil
}

// write forgets the cluster's layout after a failure. kafka-go would go on
// trusting it until its next poll, and has no other way to be told.
func (p *Publisher) write(ctx context.Context, records []kafkago.Message) error {
	err := p.writer.WriteMessages(ctx, records...)
	if err != nil {
		p.transport.CloseIdleConnections()
	}
	return err
}

func toRecord(topic string, msg *message.Message) kafkago.Message {
	uuid := []byte(msg.UUID)
	record := kafkago.Message{Topic: topic, Key: uuid, Value: msg.Payload, Headers: []kafkago.Header{{Key: uuidHeader, Value: uuid}}}
	for key, value := range msg.Metadata {
		if key != partitionKey {
			record.Headers = append(record.Headers, kafkago.Header{Key: key, Value: []byte(value)})
		} else if partition, err := strconv.Atoi(value); err == nil {
			record.WriterData = partition
		}
	}
	return record
}

// Close waits for messages in flight. It may be called more than once.
func (p *Publisher) Close() error {
	defer p.transport.CloseIdleConnections()
	return p.writer.Close()
}
