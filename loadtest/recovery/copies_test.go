package recovery

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// step runs a subtest on the same bank. One that fails leaves the bank of no use to the next.
func (s scene) step(name string, run func(scene)) {
	if !s.t.Run(name, func(t *testing.T) { run(scene{drive.On(t, s.Bank.Bank), t}) }) {
		s.t.FailNow()
	}
}

func (s scene) start(parts ...*sandbox.Part) {
	s.t.Helper()
	for _, part := range parts {
		require.NoError(s.t, part.Start(s.t.Context()))
	}
}

// withFlags adds flags from a part's next start.
func withFlags(p *sandbox.Part, flags ...string) {
	plain := p.Command
	p.Command = func() *exec.Cmd {
		cmd := plain()
		cmd.Args = append(cmd.Args, flags...)
		return cmd
	}
}

func kill(parts ...*sandbox.Part) {
	for _, part := range parts {
		part.Kill()
	}
}

// copyOf copies a folder of a part that is stopped or paused, and returns a function that puts the copy in its place.
func (s scene) copyOf(folder ...string) (putBack func()) {
	s.t.Helper()
	original, kept := filepath.Join(s.Dir, filepath.Join(folder...)), filepath.Join(s.t.TempDir(), "copy")
	said, err := exec.CommandContext(s.t.Context(), "cp", "-Rp", original, kept).CombinedOutput()
	require.NoError(s.t, err, "%s", said)
	return func() {
		require.NoError(s.t, os.RemoveAll(original))
		require.NoError(s.t, os.Rename(kept, original))
	}
}

// snapshot copies PostgreSQL's files as they are at one instant, as a disk would.
func (s scene) snapshot() (restore func()) {
	s.t.Helper()
	s.Postgres.Pause()
	defer s.Postgres.Resume()
	putBack := s.copyOf("postgres", "data")
	return func() {
		s.Postgres.Stop()
		putBack()
		s.start(s.Postgres.Part)
	}
}

func (s scene) epoch() int64 { return drive.Column[int64](s.Bank, `SELECT epoch FROM ledger_state`)[0] }

// requireClosed checks that the bank takes no transfer, from the first that it is asked for, and says why.
func (s scene) requireClosed(payer, payee *drive.Customer, oldEpoch int64, why string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		assert.NotEqual(s.t, "201", send(payer, payee.Destination()))
		read, err := s.Ops(drive.Maker).GetModeWithResponse(s.t.Context())
		require.NoError(c, err)
		require.NotNil(c, read.JSON200)
		assert.Equal(c, opsclient.ModeNameVerify, read.JSON200.Mode)
		assert.Contains(c, read.JSON200.Reason, why)
		assert.Greater(c, s.epoch(), oldEpoch)
	})
	assert.Equal(s.t, notYet, send(payer, payee.Destination()))
}

func (s scene) reopen() {
	s.t.Helper()
	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameNormal, Override: true})
}

// awaitProjected reads a balance until Redis serves it. No answer on the way may be another.
func (s scene) awaitProjected(c *drive.Customer, want int64) {
	s.t.Helper()
	s.await("projection", func() string { return s.sourceOf(c, want) })
}

// awaitCaughtUp is awaitProjected for a balance that has only just changed. Until Redis has
// the change, the balance before it is a right answer, since it is within the freshness bound.
func (s scene) awaitCaughtUp(c *drive.Customer, want int64) {
	s.t.Helper()
	version := c.Account().Version
	s.await(fmt.Sprint(version), func() string {
		s.readBalance(c) // a new generation leaves out the events that started it, and only a read brings them in
		return fmt.Sprint(s.versionInRedis(c))
	})
	s.awaitProjected(c, want)
}

func (s scene) sourceOf(c *drive.Customer, want int64) string {
	read, err := c.Read().GetBalanceWithResponse(s.t.Context(), c.AccountID, nil)
	if err != nil || read.JSON200 == nil || read.JSON200.Stale {
		return "no fresh answer"
	}
	assert.Equal(s.t, want, read.JSON200.LedgerBalance, "served as fresh, from the %s", read.JSON200.Source)
	return string(read.JSON200.Source)
}

func (s scene) awaitInRedis(c *drive.Customer, version int64) {
	s.t.Helper()
	s.await(fmt.Sprint(version), func() string { return fmt.Sprint(s.versionInRedis(c)) })
}

func (s scene) versionInRedis(c *drive.Customer) int64 { return s.inRedis(c, c.AccountID) }

// inRedis returns the number that starts a field of an account's partition.
func (s scene) inRedis(c *drive.Customer, field string) (number int64) {
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Address})
	defer client.Close()
	partition := events.Partition(c.AccountID, drive.Column[int](s.Bank, `SELECT partitions FROM ledger_state`)[0])
	_, _ = fmt.Sscan(client.HGet(s.t.Context(), fmt.Sprintf("wonjang:{%d}", partition), field).Val(), &number)
	return number
}

func (s scene) awaitEmptyOutbox() {
	s.t.Helper()
	s.await("0", func() string { return drive.Column[string](s.Bank, `SELECT count(*)::text FROM outbox_events`)[0] })
}

// stopSealing keeps the checkpoints' folder from hearing of what comes next.
func (s scene) stopSealing() {
	s.t.Helper()
	s.await("true", func() string {
		return drive.Column[string](s.Bank, `UPDATE jobs SET enabled = false WHERE name = 'seal' RETURNING (lease_until IS NULL)::text`)[0]
	})
}

// sealAll waits until every row so far is under a checkpoint, which has its copy.
func (s scene) sealAll() {
	s.t.Helper()
	written := drive.Column[string](s.Bank, `SELECT max(written_by)::text FROM audit_events`)[0]
	s.await("true", func() string {
		copies, _ := filepath.Glob(filepath.Join(s.Dir, "checkpoints", "0*", "*.jsonl"))
		return drive.Column[string](s.Bank, `WITH hastened AS (UPDATE jobs SET enabled = true, due_at = now() WHERE name = 'seal')
			SELECT (count(*) = $1 AND max((statement::json ->> 'to')::numeric) > $2::text::numeric) IS TRUE || '' FROM checkpoints`, len(copies), written)[0]
	})
}

// writeService runs one of its commands, and returns all that it printed.
func (s scene) writeService(args ...string) (string, error) {
	said, err := s.Command(s.t.Context(), sandbox.WriteProgram, args...).CombinedOutput()
	return string(said), err
}

func (s scene) mustRun(args ...string) string {
	s.t.Helper()
	said, err := s.writeService(args...)
	require.NoError(s.t, err, said)
	return said
}
