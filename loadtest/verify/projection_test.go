package verify_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestRedisIsComparedAndMendedUnderTraffic(t *testing.T) {
	testbed.Slow(t)
	s := live(t)
	idle, busy := s.NewCustomer(1000), s.traffic()[0]
	verify := func(flags ...string) (string, bool) {
		return s.run(sandbox.ReadProgram, append([]string{"verify", "--patience=1m"}, flags...)...)
	}
	agrees := func(flags ...string) {
		printed, ok := verify(flags...)
		require.True(t, ok, printed)
		assert.Contains(t, printed, "OK: no findings.")
	}
	idle.Balance(idle.Account().Version)
	agrees()
	agrees("--sample=10")

	client := redis.NewClient(&redis.Options{Addr: s.Redis.Address})
	defer client.Close()
	damage := func(account, pattern, with string) {
		hash := fmt.Sprintf("wonjang:{%d}", events.Partition(account, value[int](s, `SELECT partitions FROM ledger_state`)))
		now := value[time.Time](s, `SELECT now()`)
		drive.Eventually(t, func(c *assert.CollectT) {
			watermark, _ := client.HGet(t.Context(), hash, "watermark").Int64()
			require.Greater(c, watermark, now.UnixMicro(), "an event on its way would undo the damage")
			assert.NoError(c, client.Eval(t.Context(), `return redis.call('HSET', KEYS[1], ARGV[1], (redis.call('HGET', KEYS[1], ARGV[1]):gsub(ARGV[2], ARGV[3])))`,
				[]string{hash}, account, pattern, with).Err())
		})
	}
	damage(idle.AccountID, `_balance":%d+`, `_balance":7`)
	damage(busy.AccountID, `^%d+`, `999999`)

	for _, flags := range [][]string{nil, {"--repair"}} {
		printed, ok := verify(flags...)
		assert.Equal(t, flags != nil, ok, printed)
		assert.Contains(t, printed, idle.AccountID+" differs from the ledger")
		assert.Contains(t, printed, busy.AccountID+" is ahead of the ledger: version 999999")
		assert.Contains(t, printed, " 2 wrong")
	}
	agrees()
	assert.EqualValues(t, 1000, idle.Balance(0).LedgerBalance)
}
