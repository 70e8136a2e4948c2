package testbed

import (
	"context"
	"crypto/tls"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/server"
)

const redisSlots = 16384

// RedisCluster is three masters, which share the slots equally. It needs Redis 7.
type RedisCluster struct {
	Nodes []RedisNode
	// Authority is the PEM file of the nodes' certificate, if they speak TLS.
	Authority string

	tls *tls.Config
}

// RedisNode is one process of a cluster.
type RedisNode struct {
	*part.Part
	Client *redis.Client // of this node alone
	ID     string

	busPort string
}

// NewRedisCluster starts a cluster that is the test's alone.
func NewRedisCluster(t testing.TB) *RedisCluster {
	t.Helper()
	c := &RedisCluster{}
	c.form(t)
	return c
}

// NewSecureRedisCluster starts a cluster whose nodes speak nothing but TLS.
func NewSecureRedisCluster(t testing.TB) *RedisCluster {
	t.Helper()
	c := &RedisCluster{}
	c.Authority, c.tls = SelfSigned(t, 24*time.Hour)
	c.form(t)
	return c
}

// URL names every node, as the read service's --redis-url does.
func (c *RedisCluster) URL() string {
	url := "redis://"
	if c.tls != nil {
		url = "rediss://"
	}
	return url + c.Nodes[0].Address + "?addr=" + c.Nodes[1].Address + "&addr=" + c.Nodes[2].Address
}

func (c *RedisCluster) form(t testing.TB) {
	t.Helper()
	const masters = 3
	for i := range masters {
		node := c.addNode(t)
		require.NoError(t, node.Client.ClusterAddSlotsRange(t.Context(), i*redisSlots/masters, (i+1)*redisSlots/masters-1).Err())
	}
	c.AwaitHealth(t)
}

// addNode starts a node, and introduces it to the others.
func (c *RedisCluster) addNode(t testing.TB) RedisNode {
	t.Helper()
	ctx, dir := t.Context(), t.TempDir()
	var node RedisNode
	_, node.busPort, _ = net.SplitHostPort(FreeAddress(t))
	flags := []string{
		"--cluster-enabled", "yes", "--cluster-port", node.busPort, "--cluster-announce-ip", "127.0.0.1",
		"--cluster-node-timeout", "3000", "--cluster-require-full-coverage", "no", "--repl-diskless-sync-delay", "0",
	}
	secureAddress := FreeAddress(t)
	if c.tls != nil {
		_, port, _ := net.SplitHostPort(secureAddress)
		flags = append(flags, "--port", "0", "--tls-port", port, "--tls-cluster", "yes", "--tls-replication", "yes", "--tls-auth-clients", "no",
			"--tls-cert-file", c.Authority, "--tls-key-file", c.Authority, "--tls-ca-cert-file", c.Authority)
	}
	node.Part = must(server.NewRedis(ctx, tools(), dir, filepath.Join(dir, "redis.log"), flags...))(t)
	if c.tls != nil {
		node.Address = secureAddress
	}
	node.Client = redis.NewClient(&redis.Options{Addr: node.Address, TLSConfig: c.tls, ReadTimeout: time.Minute})
	node.Ready = func(ctx context.Context) error {
		if part.CheckFree(ctx, node.Address) == nil {
			return net.ErrClosed // go-redis would log the failure to dial
		}
		return node.Client.Ping(ctx).Err()
	}
	t.Cleanup(func() {
		_ = node.Client.Close()
		node.Kill()
	})
	err := node.Start(ctx)
	if err != nil && strings.Contains(err.Error(), ">>> 'cluster-port") {
		t.Skip("this needs Redis 7:", err)
	}
	require.NoError(t, err)
	node.ID = must(node.Client.Do(ctx, "CLUSTER", "MYID").Text())(t)
	require.NoError(t, node.Client.Do(ctx, "CLUSTER", "SET-CONFIG-EPOCH", len(c.Nodes)+1).Err())
	for _, other := range c.Nodes {
		host, port, _ := net.SplitHostPort(other.Address)
		require.NoError(t, node.Client.Do(ctx, "CLUSTER", "MEET", host, port, other.busPort).Err())
	}
	c.Nodes = append(c.Nodes, node)
	return node
}

// AddReplica starts one more node, and waits until it could take over from a master.
func (c *RedisCluster) AddReplica(t testing.TB, master RedisNode) RedisNode {
	t.Helper()
	replica := c.addNode(t)
	c.AwaitHealth(t)
	require.NoError(t, replica.Client.ClusterReplicate(t.Context(), master.ID).Err())
	eventually(t, func(collect *assert.CollectT) {
		assert.Contains(collect, replica.Client.Info(t.Context(), "replication").Val(), "master_link_status:up")
		for _, node := range c.Nodes {
			assert.Contains(collect, node.Client.ClusterNodes(t.Context()).Val(), "slave "+master.ID)
		}
	})
	return replica
}

// AwaitHealth waits until every node knows all the others, and holds every slot to be served.
func (c *RedisCluster) AwaitHealth(t testing.TB) {
	t.Helper()
	eventually(t, func(collect *assert.CollectT) {
		for _, node := range c.Nodes {
			assert.Regexp(collect, `(?s)cluster_state:ok.*cluster_slots_ok:16384`, node.Client.ClusterInfo(t.Context()).Val())
			known := node.Client.ClusterNodes(t.Context()).Val()
			assert.Equal(collect, len(c.Nodes), strings.Count(known, " connected"), known)
			assert.NotRegexp(collect, `fail|handshake`, known)
		}
	})
}

func eventually(t testing.TB, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, time.Minute, 50*time.Millisecond)
}
