package projection_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/redisconn"
)

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, time.Minute, 5*time.Millisecond)
}

func TestOnACluster(t *testing.T) {
	t.Parallel()
	const hash = "wonjang:{0}"
	cluster := testbed.NewRedisCluster(t)
	start := func(t *testing.T) *partition {
		p := &partition{Store: open(t, redisconn.Access{RedisURL: cluster.URL(), RedisCluster: true}), t: t, status: readmodel.LedgerStatus{Epoch: epoch, Partitions: 1}}
		p.startGeneration(born)
		p.apply(event("a", 1, 200))
		return p
	}

	t.Run("every kind of call follows a slot that is moving", func(t *testing.T) {
		p := start(t)
		finish := cluster.MoveSlot(t, hash, cluster.Nodes[0])
		for _, next := range []func(){finish, func() {}} {
			p.startGeneration(born)
			p.apply(event("b", p.offset, 200))
			assert.Equal(t, p.offset-1, p.get("b").Version)
			assert.Equal(t, position(p.offset), p.lastApplied())
			next()
		}
	})

	t.Run("a write whose connection breaks is not sent again", func(t *testing.T) {
		p, node := start(t), cluster.NodeOf(t, hash).Client
		require.NoError(t, node.Do(t.Context(), "CLIENT", "PAUSE", 60_000, "WRITE").Err())
		result := make(chan error, 1)
		go func() {
			_, err := p.try(events.Message{Epoch: epoch, Events: []events.Event{event("a", 2, 300)}})
			result <- err
		}()
		eventually(t, func(c *assert.CollectT) {
			assert.True(c, len(result) > 0 || node.InfoMap(t.Context(), "clients").Item("Clients", "blocked_clients") == "1")
		})
		require.NoError(t, node.ClientKillByFilter(t.Context(), "TYPE", "normal").Err())
		require.NoError(t, node.ClientUnpause(t.Context()).Err())
		require.Error(t, <-result)
		eventually(t, func(c *assert.CollectT) {
			last, err := p.LastApplied(t.Context(), 0)
			require.NoError(c, err)
			assert.Equal(c, position(p.offset), last)
		})
	})

	t.Run("the size of a partition is known", func(t *testing.T) {
		p := start(t)
		before, err := p.SizeInCluster(t.Context(), 0)
		require.NoError(t, err)
		p.apply(event("b", 1, 200), event("c", 1, 200))
		after, err := p.SizeInCluster(t.Context(), 0)
		require.NoError(t, err)
		assert.Equal(t, before+2, after)
	})

	t.Run("the wrong mode is noticed", func(t *testing.T) {
		single, node := "redis://"+testbed.NewRedis(t).Address, "redis://"+cluster.Nodes[0].Address
		for access, want := range map[redisconn.Access]error{
			{RedisURL: single}:                     nil,
			{RedisURL: node, RedisCluster: true}:   nil,
			{RedisURL: node}:                       redisconn.ErrIsCluster,
			{RedisURL: single, RedisCluster: true}: redisconn.ErrNotCluster,
			{RedisURL: "redis://" + testbed.FreeAddress(t), RedisCluster: true}: nil,
		} {
			client, err := access.Open(slog.New(slog.DiscardHandler))
			require.NoError(t, err)
			eventually(t, func(collect *assert.CollectT) { assert.Equal(collect, want, redisconn.CheckMode(t.Context(), client)) })
			require.NoError(t, client.Close())
		}
	})
}
