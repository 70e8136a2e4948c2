package faults

import (
	"bufio"
	"io"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func rebuildWhileReadsGoOn(s *scene) {
	ctx, client := s.t.Context(), s.redis()
	// No event tells of these accounts and nobody reads them, so only a rebuild can bring them to Redis.
	rows, _ := s.Ledger().Query(ctx, `
		INSERT INTO accounts (id, owner_id, number)
		SELECT gen_random_uuid(), (SELECT id FROM customers LIMIT 1), 'unheard-' || n FROM generate_series(1, 2500) n RETURNING id`)
	unheardOf := drive.Must(pgx.CollectRows(rows, pgx.RowTo[id.Account]))(s.t)
	require.NoError(s.t, client.FlushAll(ctx).Err())
	s.payWitnesses()

	rebuild := s.Command(ctx, sandbox.ReadProgram, "rebuild", "--patience", "2m")
	rebuild.Stderr = s.t.Output()
	printed := bufio.NewReader(drive.Must(rebuild.StdoutPipe())(s.t))
	require.NoError(s.t, rebuild.Start())
	assert.Regexp(s.t, `^accounts: 1000 of \d{4}\n$`, drive.Must(printed.ReadString('\n'))(s.t))

	// Held part of the way through, so that these reads are surely during it.
	require.NoError(s.t, rebuild.Process.Signal(syscall.SIGSTOP))
	s.awaitPayments()
	s.awaitReads(fromProjection)
	require.NoError(s.t, rebuild.Process.Signal(syscall.SIGCONT))

	rest := string(drive.Must(io.ReadAll(printed))(s.t))
	require.NoError(s.t, rebuild.Wait())
	assert.Regexp(s.t, `accounts: \d+ of \d+\ncustomers: \d+ of \d+\ndevices: \d+ of \d+\nRebuilt in \S+\.\n$`, rest)

	records := make([]map[string]string, s.partitions)
	for partition := range records {
		records[partition] = drive.Must(client.HGetAll(ctx, hashOf(partition)).Result())(s.t)
	}
	for _, account := range id.Strings(unheardOf) {
		require.NotEmpty(s.t, records[events.Partition(account, s.partitions)][account], "Redis lacks %s", account)
	}
}

func newEpoch(s *scene) {
	// What a restore leaves behind: a version that the ledger no longer has.
	require.NoError(s.t, s.redis().Eval(s.t.Context(), `
		local record = redis.call('HGET', KEYS[1], ARGV[1]):gsub('^%d+', '999'):gsub('_balance":%d+', '_balance":7')
		return redis.call('HSET', KEYS[1], ARGV[1], record)`, []string{hashOf(0)}, s.witnesses[0].AccountID).Err())
	s.startEpoch()
	s.payWitnesses()
}

func morePartitions(s *scene) {
	s.partitions += 2
	s.startEpoch("--partitions", strconv.Itoa(s.partitions))
	s.idle = s.accountInEachPartition()
	s.payWitnesses()
}

// startEpoch returns once every partition in Redis is in the new epoch.
func (s *scene) startEpoch(flags ...string) {
	ctx, client := s.t.Context(), s.redis()
	before := drive.Must(client.HGet(ctx, hashOf(0), "epoch").Result())(s.t)
	output, err := s.Command(ctx, sandbox.WriteProgram, append([]string{"new-epoch"}, flags...)...).CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	drive.Eventually(s.t, func(c *assert.CollectT) {
		for partition := range s.partitions {
			assert.NotContains(c, []string{"", before}, client.HGet(ctx, hashOf(partition), "epoch").Val())
		}
	})
}
