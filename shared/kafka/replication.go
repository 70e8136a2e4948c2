package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	kafkago "github.com/segmentio/kafka-go"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	inSyncSetting         = "min.insync.replicas"
	checkReplicationEvery = 30 * time.Second
)

var replicasLacking = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "wonjang_topic_copies_lacking", Help: "How far the topic's replication is set below what the cluster allows, up to three copies with two in sync.",
}, []string{"setting"})

// replication is how many copies a partition has, and how many of them must have a message before it is acknowledged.
type replication struct{ replicas, inSync int }

// replicationFor leaves a cluster of two or more room to lose one broker and go on.
func replicationFor(brokers int) replication {
	replicas := min(max(brokers, 1), 3)
	return replication{replicas: replicas, inSync: max(replicas-1, 1)}
}

// WatchReplication keeps a metric of whether a topic is replicated as well as its cluster
// allows, until ctx ends. It is for a topic that someone else made, or a cluster that has grown.
func (c Cluster) WatchReplication(ctx context.Context, topic string, log *slog.Logger) {
	client, transport := c.client()
	defer transport.CloseIdleConnections()
	var last replication
	for pause := time.Duration(0); wait.For(ctx, pause); {
		lacking, err := replicationLacking(ctx, client, topic)
		if pause = checkReplicationEvery; err != nil {
			if errors.Is(err, kafkago.UnknownTopicOrPartition) { // the relay is about to create it
				pause = time.Second
			}
			log.DebugContext(ctx, "the topic's copies cannot be counted", "error", err)
			continue
		}
		replicasLacking.WithLabelValues("replicas").Set(float64(lacking.replicas))
		replicasLacking.WithLabelValues(inSyncSetting).Set(float64(lacking.inSync))
		if lacking != last && lacking != (replication{}) {
			log.WarnContext(ctx, "the topic has fewer copies than the cluster allows", "replicas_lacking", lacking.replicas, "in_sync_lacking", lacking.inSync)
		}
		last = lacking
	}
}

func replicationLacking(ctx context.Context, client *kafkago.Client, topic string) (lacking replication, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	metadata, err := lookUp(ctx, client, topic)
	if err != nil {
		return lacking, err
	}
	wanted := replicationFor(len(metadata.Brokers))
	for _, partition := range metadata.Topics[0].Partitions {
		lacking.replicas = max(lacking.replicas, wanted.replicas-len(partition.Replicas))
	}
	described, err := client.DescribeConfigs(ctx, &kafkago.DescribeConfigsRequest{Resources: []kafkago.DescribeConfigRequestResource{
		{ResourceType: kafkago.ResourceTypeTopic, ResourceName: topic, ConfigNames: []string{inSyncSetting}},
	}})
	if err != nil {
		return lacking, fmt.Errorf("read the settings of topic %s: %w", topic, err)
	}
	for _, resource := range described.Resources {
		if resource.Error != nil && !errors.Is(resource.Error, ErrForbidden) { // a user who may not ask still learns of the replicas
			return lacking, resource.Error
		}
		for _, entry := range resource.ConfigEntries {
			if inSync, err := strconv.Atoi(entry.ConfigValue); err == nil && entry.ConfigName == inSyncSetting {
				lacking.inSync = max(0, wanted.inSync-inSync)
			}
		}
	}
	return lacking, nil
}
