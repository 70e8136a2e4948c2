//go:build linux

package durable

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	bank := testbed.NewBank(t)
	err := bank.Postgres.AllowFullDisk(t.Context())
	if !errors.Is(err, errors.ErrUnsupported) {
		require.NoError(t, err)
		bank.Postgres.Stop()
		require.NoError(t, bank.Postgres.Start(t.Context()))
	}
	underPostgres := func(name string, check func(scene)) {
		t.Run(name, func(t *testing.T) {
			if err != nil {
				t.Skip(err)
			}
			s := on(t, bank)
			s.await(ready, s.readiness(s.Addresses.WriteMetrics))
			check(s)
		})
	}
	underPostgres("under the tables", scene.checkFullTables)
	underPostgres("under the WAL", scene.checkFullWAL)
	t.Run("under the checkpoints", func(t *testing.T) { on(t, bank).checkFullFolder() })
	on(t, bank).CheckBooks()
}

// newPair returns two customers, once no connection from before a restart can fail a request.
func (s scene) newPair() (payer, payee *drive.Customer) {
	time.Sleep(1100 * time.Millisecond) // a pool tests a connection that has been idle for a second
	return s.NewCustomer(100_000), s.NewCustomer(0)
}

func (s scene) checkFullTables() {
	t, metrics := s.t, s.Addresses.WriteMetrics
	payer, payee := s.newPair()
	request, log := payer.Request(payee.Destination(), 1), s.logFromNow(s.WriteService)
	idle := s.serve(sandbox.WriteProgram, "--roles", "ops")
	s.await(ready, s.readiness(idle.metrics))
	free := drive.Must(s.Postgres.FillDisk())(t)

	var key string
	var posted int
	s.await(unavailable, func() string { // the pages that exist have room for a few
		key = rand.Text()
		outcome := drive.Result(payer.TrySend(key, request))
		if outcome == "201" {
			posted++
		}
		return outcome
	})
	assert.Equal(t, notReady, s.readiness(metrics)())
	s.awaitMatch(`"level":"ERROR","msg":"PostgreSQL's disk is full.*53100`, log)
	s.awaitMetric(metrics, "wonjang_database_disk_full 1")
	s.awaitMetric(metrics, "wonjang_ready 0")
	s.await(notReady, s.readiness(idle.metrics)) // though nothing was asked of it
	assert.Equal(t, notReady, s.readiness(metrics)(), "a disk is not taken to have room because the requests have stopped")

	require.NoError(t, free())
	s.await(ready, s.readiness(metrics))
	s.await(ready, s.readiness(idle.metrics))
	s.awaitMetric(metrics, "wonjang_database_disk_full 0")
	assert.Equal(t, "201", drive.Outcome(payer.Send(key, request)))
	assert.EqualValues(t, posted+1, payee.Account().LedgerBalance)
}

func (s scene) checkFullWAL() {
	t, metrics := s.t, s.Addresses.WriteMetrics
	payer, payee := s.newPair()
	request, log, serverLog := payer.Request(payee.Destination(), 1), s.logFromNow(s.WriteService), s.logFromNow(s.Postgres.Part)
	free := drive.Must(s.Postgres.FillWALDisk())(t)

	assert.Regexp(t, `^503 `, drive.Outcome(payer.Send("key", request)))
	s.awaitMatch(`PANIC: .*No space left on device`, serverLog)
	s.await(notReady, s.readiness(metrics))
	s.awaitMatch(`"level":"ERROR"`, log)
	s.awaitMetric(metrics, "wonjang_ready 0")

	require.NoError(t, free())
	s.await("<nil>", func() string { return fmt.Sprint(s.Postgres.Start(t.Context())) }) // in case it had given up
	s.await(ready, s.readiness(metrics))
	s.await("201", func() string { return drive.Result(payer.TrySend("key", request)) })
	s.await("1", func() string {
		return fmt.Sprint(drive.Column[int](s.Bank, `SELECT ledger_balance FROM accounts WHERE number = $1`, payee.AccountNumber)[0])
	})
}

// A limit on the size of a process's files fails its writes as a full disk does. Its log is a pipe.
func (s scene) checkFullFolder() {
	t := s.t
	s.RestartWith(s.WriteService, "WONJANG_ROLES=api,ops,relay")
	payer, payee := s.newPair()
	worker := s.serve(sandbox.WriteProgram, "--roles", "worker")
	var usual unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
	require.NoError(t, unix.Prlimit(worker.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: usual.Max}, nil))
	uncopied := func() string {
		copies := drive.Must(filepath.Glob(filepath.Join(s.Dir, "checkpoints", "*", "*")))(t)
		return fmt.Sprint(drive.Column[int](s.Bank, `SELECT count(*) FROM checkpoints`)[0] - len(copies))
	}

	payer.Pay(payee, 1)
	s.exec(`UPDATE jobs SET due_at = now() WHERE name = 'seal'`)
	s.awaitMatch(`"level":"ERROR","msg":"a checkpoint cannot be copied`, worker.log)
	s.awaitMetric(worker.metrics, `wonjang_checkpoint_copy_failures_total [1-9]\d*`)
	s.await("1", uncopied)
	s.await(ready, s.readiness(worker.metrics)) // since money can still move
	payer.Pay(payee, 1)

	require.NoError(t, unix.Prlimit(worker.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil))
	s.await("0", uncopied)
	said, err := s.Command(t.Context(), sandbox.WriteProgram, "verify").CombinedOutput()
	require.NoError(t, err, "%s", said)
}
