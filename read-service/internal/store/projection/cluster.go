package projection

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
)

// A partition is one key, so a Redis Cluster never splits it between nodes, and moves it whole.

// SizeInCluster returns how many fields a partition has. Its size matters only in a cluster, so elsewhere it is zero.
func (s *Store) SizeInCluster(ctx context.Context, partition int) (int64, error) {
	if _, inCluster := s.redis.(*redis.ClusterClient); !inCluster {
		return 0, nil
	}
	size, err := s.redis.HLen(ctx, hashOf(partition)).Result()
	if err != nil {
		return 0, fmt.Errorf("read Redis: %w", err)
	}
	return size, nil
}

// ByNode groups keys by the address of the cluster's node that has them. Those of a
// single Redis, and those that no node is known to have, go under "".
func (s *Store) ByNode(ctx context.Context, status readmodel.LedgerStatus, keys []string) map[string][]string {
	cluster, ok := s.redis.(*redis.ClusterClient)
	if !ok {
		return map[string][]string{"": keys}
	}
	byPartition, byNode := map[int][]string{}, map[string][]string{}
	for _, key := range keys {
		partition := events.Partition(key, status.Partitions)
		byPartition[partition] = append(byPartition[partition], key)
	}
	for partition, keys := range byPartition {
		var address string
		if node, err := cluster.MasterForKey(ctx, hashOf(partition)); err == nil {
			address = node.Options().Addr
		}
		byNode[address] = append(byNode[address], keys...)
	}
	return byNode
}
