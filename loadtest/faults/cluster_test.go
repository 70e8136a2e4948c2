//go:build long

package faults

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongRedisCluster(t *testing.T) {
	t.Parallel()
	bank, c := onCluster(t, testbed.NewRedisCluster(t))
	playOn(t, bank, c.nodeKilled, c.nodeHung, c.slotMoved, c.rebuiltAndVerified, c.replicaTakesOver)
}

func TestLongRedisClusterOverTLS(t *testing.T) {
	t.Parallel()
	bank, c := onCluster(t, testbed.NewSecureRedisCluster(t))
	said, err := bank.Command(t.Context(), sandbox.ReadProgram, append([]string{"verify"}, c.flags()...)...).CombinedOutput()
	require.Error(t, err, "without SSL_CERT_FILE")
	assert.Contains(t, string(said), "certificate signed by unknown authority")
	playOn(t, bank, c.slotMoved, c.rebuiltAndVerified)
}

// cluster holds a bank's projection, in place of its own Redis.
type cluster struct{ *testbed.RedisCluster }

func onCluster(t *testing.T, redis *testbed.RedisCluster) (*sandbox.Bank, cluster) {
	t.Helper()
	bank := testbed.NewBank(t)
	drive.On(t, bank).RestartWith(bank.ReadService, "WONJANG_REDIS_CLUSTER=true", "WONJANG_REDIS_URL="+redis.URL(), "SSL_CERT_FILE="+redis.Authority)
	return bank, cluster{redis}
}

func (c cluster) flags() []string { return []string{"--redis-cluster", "--redis-url", c.URL()} }

func (c cluster) run(s *scene, args ...string) (string, error) {
	command := s.Command(s.t.Context(), sandbox.ReadProgram, append(args, c.flags()...)...)
	command.Env = append(command.Env, "SSL_CERT_FILE="+c.Authority)
	said, err := command.CombinedOutput()
	return string(said), err
}

func (c cluster) generations(s *scene) (generations []string) {
	for partition := range s.partitions {
		hash := hashOf(partition)
		generations = append(generations, drive.Must(c.NodeOf(s.t, hash).Client.HGet(s.t.Context(), hash, "generation").Result())(s.t))
	}
	return generations
}

// lose takes a node out of service, and holds the damage to its own partitions.
func (c cluster) lose(s *scene, how func(*sandbox.Part)) {
	// Every read needs the caller's device too, so the node that has it is spared.
	spared := c.NodeOf(s.t, hashOf(events.Partition(s.sponsor.DeviceID, s.partitions)))
	var victim testbed.RedisNode
	var lost, kept []*drive.Customer
	for partition, idle := range s.idle {
		node := c.NodeOf(s.t, hashOf(partition))
		if victim.ID == "" && node.ID != spared.ID {
			victim = node
		}
		if node.ID == victim.ID {
			lost = append(lost, idle)
		} else {
			kept = append(kept, idle)
		}
	}
	require.NotEmpty(s.t, lost, "the partitions are all on one node")
	s.t.Cleanup(func() { assert.NoError(s.t, victim.Start(context.Background())) })

	how(victim.Part)
	s.payWitnesses()
	checkBoth := func() {
		for _, idle := range lost {
			drive.Eventually(s.t, func(collect *assert.CollectT) { assert.True(collect, s.read(idle, 0).from(fromLedger)) })
		}
		s.awaitWatermarks(kept)
	}
	checkBoth()
	drive.Eventually(s.t, func(collect *assert.CollectT) {
		assert.Regexp(collect, victim.ID+` \S+ master,fail `, spared.Client.ClusterNodes(s.t.Context()).Val())
	})
	checkBoth() // now that the cluster has given the node up
	c.awaitSteadyReads(s, lost[0], kept[0])

	s.start(victim.Part)
	c.AwaitHealth(s.t)
}

// awaitSteadyReads waits for a run of reads in which failures on one node never
// send another's account to the ledger, as they would through a shared breaker.
func (cluster) awaitSteadyReads(s *scene, lost, kept *drive.Customer) {
	drive.Eventually(s.t, func(collect *assert.CollectT) {
		for range 5 {
			for range 5 {
				s.read(lost, 0)
			}
			require.True(collect, s.read(kept, 0).from(fromProjection))
		}
	})
}

func (c cluster) nodeKilled(s *scene) { c.lose(s, (*sandbox.Part).Kill) }

func (c cluster) nodeHung(s *scene) { c.lose(s, (*sandbox.Part).Pause) }

func (c cluster) slotMoved(s *scene) {
	before, hash := c.generations(s), hashOf(1)
	from := c.NodeOf(s.t, hash)
	to := c.Nodes[slices.IndexFunc(c.Nodes, func(node testbed.RedisNode) bool { return node.ID != from.ID })]

	finish := c.MoveSlot(s.t, hash, to)
	s.payWitnesses()
	s.awaitProjection() // though each call about it is first answered ASK
	finish()
	s.payWitnesses()
	s.awaitProjection()

	assert.Equal(s.t, to.ID, c.NodeOf(s.t, hash).ID)
	assert.Equal(s.t, before, c.generations(s), "a partition moves whole, and need not start again")
}

func (c cluster) rebuiltAndVerified(s *scene) {
	ctx := s.t.Context()
	for _, node := range c.Nodes {
		require.NoError(s.t, node.Client.FlushAll(ctx).Err())
	}
	s.awaitWatermarks(s.idle)
	said, err := c.run(s, "rebuild", "--patience", "2m")
	require.NoError(s.t, err, said)
	said, err = c.run(s, "verify", "--patience", "2m")
	require.NoError(s.t, err, said)
	assert.Contains(s.t, said, " 0 wrong, 0 absent", "only a rebuild can have brought the witnesses back")

	for partition, idle := range s.idle {
		require.NoError(s.t, c.NodeOf(s.t, hashOf(partition)).Client.Eval(ctx, `
			local record = redis.call('HGET', KEYS[1], ARGV[1]):gsub('_balance":%d+', '_balance":7')
			return redis.call('HSET', KEYS[1], ARGV[1], record)`, []string{hashOf(partition)}, idle.AccountID).Err())
	}
	said, err = c.run(s, "verify", "--patience", "2m")
	require.Error(s.t, err, said)
	for _, idle := range s.idle {
		assert.Contains(s.t, said, idle.AccountID)
	}
	said, err = c.run(s, "verify", "--repair", "--patience", "2m")
	require.NoError(s.t, err, said)
	said, err = c.run(s, "verify", "--sample", "20", "--patience", "2m")
	require.NoError(s.t, err, said)
}

// The replica is cut off first, so it takes over without the witnesses' last payments.
func (c cluster) replicaTakesOver(s *scene) {
	ctx, before := s.t.Context(), c.generations(s)
	master := c.NodeOf(s.t, hashOf(0))
	replica := c.AddReplica(s.t, master)
	require.NoError(s.t, replica.Client.ConfigSet(ctx, "cluster-replica-validity-factor", "0").Err())
	require.NoError(s.t, replica.Client.ConfigSet(ctx, "masterauth", "not the password").Err())
	require.NoError(s.t, master.Client.ClientKillByFilter(ctx, "TYPE", "replica").Err())
	cutOff := time.Now()
	s.payWitnesses()
	s.awaitProjection()
	behind := replica.Client.Conn()
	defer behind.Close()
	require.NoError(s.t, behind.ReadOnly(ctx).Err())
	require.Less(s.t, drive.Must(behind.HGet(ctx, hashOf(0), "watermark").Int64())(s.t), cutOff.UnixMicro())

	master.Kill()
	s.awaitProjection()
	assert.Equal(s.t, before[0], replica.Client.HGet(ctx, hashOf(0), "generation").Val(), "Kafka still has what the replica lacks")
}
