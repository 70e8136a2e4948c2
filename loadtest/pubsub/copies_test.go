package pubsub

import (
	"context"
	"fmt"
	"log/slog"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/wonjang/wonjang/shared/kafka"
)

func topicOnBrokers(t *testing.T, brokers int) topic {
	t.Helper()
	cluster, err := kfake.NewCluster(kfake.NumBrokers(brokers)) // on loopback
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	return topic{t: t, name: "ledger", cluster: kafka.Cluster{Brokers: cluster.ListenAddrs()}}
}

// replication returns "copies/in sync".
func (p topic) replication() string {
	admin, done := p.admin()
	defer done()
	metadata, err := admin.Metadata(p.t.Context(), &kafkago.MetadataRequest{Topics: []string{p.name}})
	require.NoError(p.t, err)
	described, err := admin.DescribeConfigs(p.t.Context(), &kafkago.DescribeConfigsRequest{Resources: []kafkago.DescribeConfigRequestResource{
		{ResourceType: kafkago.ResourceTypeTopic, ResourceName: p.name, ConfigNames: []string{"min.insync.replicas"}},
	}})
	require.NoError(p.t, err)
	return fmt.Sprint(len(metadata.Topics[0].Partitions[0].Replicas), "/", described.Resources[0].ConfigEntries[0].ConfigValue)
}

// awaitLacking watches the topic until the metric has these values.
func (p topic) awaitLacking(replicas, inSync float64) {
	ctx, stop := context.WithCancel(p.t.Context())
	defer stop()
	go p.cluster.WatchReplication(ctx, p.name, slog.New(slog.DiscardHandler))
	require.EventuallyWithT(p.t, func(c *assert.CollectT) {
		families, err := prometheus.DefaultGatherer.Gather()
		require.NoError(c, err)
		found := map[string]float64{}
		for _, family := range families {
			for _, metric := range family.GetMetric() {
				if family.GetName() == "wonjang_topic_copies_lacking" {
					found[metric.GetLabel()[0].GetValue()] = metric.GetGauge().GetValue()
				}
			}
		}
		assert.Equal(c, map[string]float64{"replicas": replicas, "min.insync.replicas": inSync}, found)
	}, patience, pollEvery)
}

func TestATopicHasAsManyCopiesAsItsClusterAllowsUpToThree(t *testing.T) {
	t.Parallel()
	for brokers, want := range map[int]string{1: "1/1", 2: "2/1", 3: "3/2", 5: "3/2"} {
		created := topicOnBrokers(t, brokers)
		created.ensure(2)
		assert.Equal(t, want, created.replication(), "on %d brokers", brokers)
	}
}

func TestATopicWithTooFewCopiesIsReported(t *testing.T) {
	t.Parallel()
	thin := topicOnBrokers(t, 3)
	admin, done := thin.admin()
	defer done()
	_, err := admin.CreateTopics(t.Context(), &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{{Topic: thin.name, NumPartitions: 2, ReplicationFactor: 1}}})
	require.NoError(t, err)
	thin.awaitLacking(2, 1)

	newTopic(t, 2).awaitLacking(0, 0)
}

func TestTheNewestMessagesCanBeRead(t *testing.T) {
	t.Parallel()
	missing := missingTopic(t)
	none, err := missing.cluster.Newest(t.Context(), missing.name)
	require.NoError(t, err)
	assert.Empty(t, none)

	p := newTopic(t, 3)
	p.publish(0, "a", "b")
	p.publish(0, "c", "d")
	p.publish(2, "e")
	newest, err := p.cluster.Newest(t.Context(), p.name)
	require.NoError(t, err)
	assert.Equal(t, [][]byte{[]byte("payload of d"), nil, []byte("payload of e")}, newest)
}
