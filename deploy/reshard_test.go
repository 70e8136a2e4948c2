//go:build long && deploy

package deploy_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
)

// The manual's plan for 30 million customers is 256 partitions, of 350,000 records each. Here one of them has that size.
func TestShippedPlanLetsARedisClusterBeResharded(t *testing.T) {
	const partitions, records, perCall = 256, 350_000, 10_000
	ctx, bank, redis := t.Context(), testbed.NewBank(t), testbed.NewRedisCluster(t)
	outputOf(t, bank.Command(ctx, sandbox.WriteProgram, "new-epoch", "--partitions", fmt.Sprint(partitions)))
	bank.ReadService.Stop()
	plain := bank.ReadService.Command
	bank.ReadService.Command = func() *exec.Cmd {
		cmd := plain()
		cmd.Args = append(cmd.Args, "--redis-cluster", "--redis-url", redis.URL())
		return cmd
	}
	require.NoError(t, bank.ReadService.Start(ctx))

	hashOf := func(partition int) string { return fmt.Sprintf("wonjang:{%d}", partition) }
	generations := func() (all []string) { // once each has a new watermark
		since := time.Now().UnixMicro()
		for partition := range partitions {
			node := redis.NodeOf(t, hashOf(partition)).Client
			eventually(t, func(c *assert.CollectT) {
				watermark, _ := node.HGet(ctx, hashOf(partition), "watermark").Int64()
				assert.Greater(c, watermark, since)
			})
			all = append(all, must(node.HGet(ctx, hashOf(partition), "generation").Result())(t))
		}
		return all
	}
	before, emptied := generations(), redis.NodeOf(t, hashOf(0))
	for first := 0; first < records; first += perCall {
		var fields []any
		for n := range perCall {
			fields = append(fields, fmt.Sprintf("acc_%026d", first+n), fmt.Sprintf("%d %s", first+n, strings.Repeat("{}", 90)))
		}
		require.NoError(t, emptied.Client.HSet(ctx, hashOf(0), fields...).Err())
	}
	size := must(emptied.Client.MemoryUsage(ctx, hashOf(0)).Result())(t)
	assert.Less(t, size, int64(256<<20), "ElastiCache would not move it")

	var others []testbed.RedisNode
	for _, node := range redis.Nodes {
		if node.ID != emptied.ID {
			others = append(others, node)
		}
	}
	for partition := range partitions {
		if began := time.Now(); redis.NodeOf(t, hashOf(partition)).ID == emptied.ID {
			redis.MoveSlot(t, hashOf(partition), others[partition%2])()
			if partition == 0 {
				t.Logf("a partition of %d MB moved in %s", size>>20, time.Since(began).Round(10*time.Millisecond))
			}
		}
	}

	assert.Empty(t, must(emptied.Client.Keys(ctx, "wonjang:{*").Result())(t))
	assert.Equal(t, before, generations(), "no partition had to start again")
	installation{Bank: bank}.requireWorks(t)
	t.Logf("with nothing to do, the relay, the projector and the notifier use %.2f cores", coresUsed(t, bank.WriteService, bank.ReadService))
}

func coresUsed(t *testing.T, parts ...*sandbox.Part) float64 {
	const watched = 5 * time.Second
	used := func() (seconds float64) {
		for _, p := range parts {
			_, pid := p.Status()
			times := must((&process.Process{Pid: int32(pid)}).Times())(t)
			seconds += times.User + times.System
		}
		return seconds
	}
	before := used()
	time.Sleep(watched)
	return (used() - before) / watched.Seconds()
}
