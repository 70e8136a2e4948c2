package testbed

import (
	"net"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// NodeOf returns the master that has a key's slot. Every node must be running.
func (c *RedisCluster) NodeOf(t testing.TB, key string) RedisNode {
	t.Helper()
	asked := c.Nodes[0].Client
	slot := must(asked.ClusterKeySlot(t.Context(), key).Result())(t)
	for _, shard := range must(asked.ClusterShards(t.Context()).Result())(t) {
		if slices.ContainsFunc(shard.Slots, func(r redis.SlotRange) bool { return r.Start <= slot && slot <= r.End }) {
			master := shard.Nodes[slices.IndexFunc(shard.Nodes, func(node redis.Node) bool { return node.Role == "master" })]
			return c.Nodes[slices.IndexFunc(c.Nodes, func(node RedisNode) bool { return node.ID == master.ID })]
		}
	}
	t.Fatalf("no node has slot %d", slot)
	return RedisNode{}
}

// MoveSlot moves a key to another master, in the steps that `redis-cli --cluster reshard` takes.
// Until finish is called the slot is still the old master's, which answers ASK.
func (c *RedisCluster) MoveSlot(t testing.TB, key string, to RedisNode) (finish func()) {
	t.Helper()
	from := c.NodeOf(t, key)
	slot := must(from.Client.ClusterKeySlot(t.Context(), key).Result())(t)
	setSlot := func(on RedisNode, state string, other RedisNode) {
		require.NoError(t, on.Client.Do(t.Context(), "CLUSTER", "SETSLOT", slot, state, other.ID).Err())
	}
	setSlot(to, "IMPORTING", from)
	setSlot(from, "MIGRATING", to)
	host, port, _ := net.SplitHostPort(to.Address)
	require.Equal(t, "OK", must(from.Client.Do(t.Context(), "MIGRATE", host, port, key, 0, 60_000).Text())(t))
	return func() {
		setSlot(to, "NODE", to)
		for _, node := range c.Nodes {
			setSlot(node, "NODE", to)
		}
	}
}
