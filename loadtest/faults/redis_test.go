package faults

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestRedisFaults(t *testing.T) {
	t.Parallel()
	play(t, idleAccountStaysFresh, redisFlushed, redisHung, redisDown, redisRestartedFromSnapshot, redisRolledBackUnnoticed,
		rebuildWhileReadsGoOn, newEpoch, morePartitions)
}

func (s *scene) redis() *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Address, ReadTimeout: time.Minute})
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}

func hashOf(partition int) string { return fmt.Sprintf("wonjang:{%d}", partition) }

func idleAccountStaysFresh(s *scene) {
	before := s.idle[0].Balance(0)
	s.awaitReadsPastTheBound(time.Now())
	s.awaitWatermarks(s.idle)
	after := s.idle[0].Balance(0)
	assert.Equal(s.t, before.Version, after.Version)
	assert.Greater(s.t, after.AsOf.Sub(before.AsOf), bound)
}

func redisFlushed(s *scene) {
	require.NoError(s.t, s.redis().FlushAll(s.t.Context()).Err())
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.NotNil(c, s.read(s.idle[0], 0).served) })
	s.payWitnesses()
	s.awaitPayments()
	require.NoError(s.t, s.redis().FlushAll(s.t.Context()).Err()) // perhaps as the first is being mended
	assert.False(s.t, s.read(s.idle[1], 0).from(fromProjection), "Redis has nothing to serve")
}

func redisHung(s *scene) {
	s.Redis.Pause()
	paused := time.Now()
	s.payWitnesses()
	s.awaitReadsPastTheBound(paused) // by when the projector has given up on a write that may yet happen
	s.awaitReads(fromLedger)
	s.Redis.Resume()
}

func redisDown(s *scene) {
	s.Redis.Kill()
	s.payWitnesses()
	s.awaitReads(fromLedger)
	s.start(s.Redis)
}

func redisRestartedFromSnapshot(s *scene) {
	require.NoError(s.t, s.redis().Save(s.t.Context()).Err())
	generation := drive.Must(s.redis().HGet(s.t.Context(), hashOf(0), "generation").Result())(s.t)
	s.payWitnesses()
	s.awaitProjection()

	s.Redis.Kill()
	s.start(s.Redis)
	s.awaitProjection()
	assert.Equal(s.t, generation, s.redis().HGet(s.t.Context(), hashOf(0), "generation").Val(), "Kafka still has what the snapshot lacks")
}

// As when a proxy fails over to a replica that is behind: no connection breaks.
func redisRolledBackUnnoticed(s *scene) {
	ctx, client := s.t.Context(), s.redis()
	dumps := make([]string, s.partitions)
	for partition := range dumps {
		dumps[partition] = drive.Must(client.Dump(ctx, hashOf(partition)).Result())(s.t)
	}
	s.payWitnesses()
	s.awaitProjection()

	for partition, dump := range dumps {
		require.NoError(s.t, client.RestoreReplace(ctx, hashOf(partition), 0, dump).Err())
	}
}

// freeze makes Redis refuse every write to one partition, until thawed.
func (s *scene) freeze(partition int) (thaw func()) {
	client := s.redis()
	rules := []any{"ACL", "SETUSER", "default", "resetkeys", "%R~*"}
	for other := range s.partitions {
		if other != partition {
			rules = append(rules, "~"+hashOf(other))
		}
	}
	if err := client.Do(s.t.Context(), rules...).Err(); redis.HasErrorPrefix(err, "Error in ACL SETUSER") {
		s.t.Skip("this needs Redis 7:", err)
	} else {
		require.NoError(s.t, err)
	}
	thaw = func() {
		assert.NoError(s.t, client.Do(context.Background(), "ACL", "SETUSER", "default", "allkeys").Err())
	}
	s.t.Cleanup(thaw)
	return thaw
}
