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
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

type opener = func(string, *slog.Logger) (*projection.Store, error)

func openWith(t *testing.T, open opener, url string) *projection.Store {
	t.Helper()
	store, err := open(url, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, time.Minute, 5*time.Millisecond)
}

func TestOnACluster(t *testing.T) {
	t.Parallel()
	const hash = "wonjang:{0}"
	cluster := testbed.NewRedisCluster(t)
	start := func(t *testing.T) *partition {
		p := &partition{Store: openWith(t, projection.OpenCluster, cluster.URL()), t: t, status: readmodel.LedgerStatus{Epoch: epoch, Partitions: 1}}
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

	t.Run("the wrong mode is noticed", func(t *testing.T) {
		single, node := "redis://"+testbed.NewRedis(t).Address, "redis://"+cluster.Nodes[0].Address
		for _, c := range []struct {
			open opener
			url  string
			want error
		}{
			{projection.Open, single, nil},
			{projection.OpenCluster, node, nil},
			{projection.Open, node, projection.ErrIsCluster},
			{projection.OpenCluster, single, projection.ErrNotCluster},
			{projection.OpenCluster, "redis://" + testbed.FreeAddress(t), nil},
		} {
			store := openWith(t, c.open, c.url)
			eventually(t, func(collect *assert.CollectT) { assert.Equal(collect, c.want, store.CheckMode(t.Context())) })
		}
	})
}
