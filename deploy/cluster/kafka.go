package cluster

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
)

const kafkaPort = 9092

func (c *Cluster) describeKafka(ctx context.Context, s *Site) error {
	path, err := s.configure("kafka.properties")
	if err != nil {
		return err
	}
	// Three of these share the machine with all the rest, so they do without the optimising compiler.
	java := func(args ...string) []string {
		return append([]string{c.programs.Java, "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Dlog4j2.level=WARN", "-cp", c.programs.KafkaClassPath}, args...)
	}
	s.Kafka = s.describe(ctx, "kafka", kafkaPort+1, java("kafka.Kafka", path)...) // the controller's, since the broker's waits for the others
	return runCommand(s.command(ctx, java("kafka.tools.StorageTool", "format", "--cluster-id", "wonjang0cluster000000A", "--config", path)...))
}

// KafkaBrokers is the services' --kafka-brokers.
func (c *Cluster) KafkaBrokers() string { return strings.Join(c.addresses(kafkaPort), ",") }

func (c *Cluster) askKafka(ctx context.Context) (*kafka.MetadataResponse, error) {
	transport := &kafka.Transport{DialTimeout: time.Second}
	defer transport.CloseIdleConnections()
	return (&kafka.Client{Addr: kafka.TCP(c.addresses(kafkaPort)...), Transport: transport}).Metadata(ctx, &kafka.MetadataRequest{})
}

// KafkaLeader returns the site that leads a topic's first partition.
func (c *Cluster) KafkaLeader(ctx context.Context, topic string) (*Site, error) {
	metadata, err := c.askKafka(ctx)
	if err != nil {
		return nil, err
	}
	for _, found := range metadata.Topics {
		if found.Name == topic && len(found.Partitions) > 0 {
			return c.Named(found.Partitions[0].Leader.Host)
		}
	}
	return nil, fmt.Errorf("there is no topic %s", topic)
}

func (c *Cluster) checkKafka(ctx context.Context) error {
	metadata, err := c.askKafka(ctx)
	if err != nil {
		return err
	}
	if len(metadata.Brokers) != len(c.Sites()) {
		return fmt.Errorf("only %d of Kafka's brokers have joined", len(metadata.Brokers))
	}
	for _, topic := range metadata.Topics {
		for _, partition := range topic.Partitions {
			if len(partition.Isr) != len(c.Sites()) {
				return fmt.Errorf("%s/%d has only %d replicas in sync", topic.Name, partition.ID, len(partition.Isr))
			}
		}
	}
	return nil
}
