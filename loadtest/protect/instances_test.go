package protect_test

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/redisconn"
)

// fleet is one limiter on each of five instances.
type fleet struct {
	counts   []*ratelimit.Shared
	limiters []*ratelimit.Limiter[string]
}

func newFleet(t *testing.T, redisAddress string) (f fleet) {
	t.Helper()
	log := slog.New(slog.DiscardHandler)
	for range 5 {
		client := drive.Must(redisconn.Access{RedisURL: "redis://" + redisAddress}.Open(log))(t)
		counts := ratelimit.NewShared(client, "test", log)
		counts.Budget = time.Minute // so that a slow machine is not taken for an outage
		t.Cleanup(func() {
			counts.Close()
			_ = client.Close()
		})
		f.counts, f.limiters = append(f.counts, counts), append(f.limiters, ratelimit.NewLimiter[string](counts, "requests", "Too many."))
	}
	f.reachRedis(t)
	return f
}

func (f fleet) reachRedis(t *testing.T) {
	t.Helper()
	for _, counts := range f.counts {
		drive.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, counts.Probe()) })
	}
}

// flood asks every instance far too often at once, and returns how many were let through.
func (f fleet) flood(caller string, allowance ratelimit.Allowance) int {
	var admitted atomic.Int64
	var asking sync.WaitGroup
	for _, limiter := range f.limiters {
		for range 4 * allowance.Burst {
			asking.Go(func() {
				if limiter.Take(caller, allowance, time.Now()) == nil {
					admitted.Add(1)
				}
			})
		}
	}
	asking.Wait()
	return int(admitted.Load())
}

func TestFiveInstancesShareAnAllowance(t *testing.T) {
	t.Parallel()
	redis := testbed.NewRedis(t)
	f, small, usual := newFleet(t, redis.Address), ratelimit.Allowance{Burst: 15, Every: time.Hour}, ratelimit.Allowance{Burst: 50, Every: time.Hour}
	const onCredit = 5 * 3

	assert.Equal(t, 15, f.flood("small", small))
	admitted := f.flood("usual", usual)
	assert.GreaterOrEqual(t, admitted, 50)
	assert.LessOrEqual(t, admitted, 50+onCredit)
	assert.Zero(t, f.flood("usual", usual))

	// One who keeps within each instance's own view, by coming back only when that is full again, is counted all the same.
	admitted = 0
	for visit := range 100 {
		for _, limiter := range f.limiters {
			if limiter.Take("patient", usual, time.Now().Add(time.Duration(visit)*100*time.Hour)) == nil {
				admitted++
			}
		}
	}
	assert.Less(t, admitted, 500, "Redis's clock has not moved, so its count is used up")

	for range 100 {
		require.NoError(t, f.limiters[0].Take("failing", small, time.Now()))
		f.limiters[0].GiveBack("failing", small)
	}
	assert.GreaterOrEqual(t, f.flood("failing", small), 14, "what was given back is not counted, but for the last until it is reported")

	redis.Kill()
	assert.Equal(t, 5*15, f.flood("alone", small), "without Redis, each instance still limits")
	require.NoError(t, redis.Start(t.Context()))
	f.reachRedis(t)
	assert.Equal(t, 15, f.flood("together again", small))
}
