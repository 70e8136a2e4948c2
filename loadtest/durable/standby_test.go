//go:build linux

package durable

import (
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/wait"
)

var atAnotherBank = writeclient.Destination{BankCode: "088", AccountNumber: "1109999"}

func TestACommitThatNoStandbyHas(t *testing.T) {
	t.Parallel()
	bank := testbed.NewBank(t)
	s := on(t, bank)
	standby := drive.Must(s.AddStandby(t.Context(), true))(t)
	t.Cleanup(standby.Resume)
	// The first hides the warning from a client that does not ask for it. The second keeps a paused standby connected.
	s.exec(`ALTER SYSTEM SET client_min_messages = error`, `ALTER SYSTEM SET wal_sender_timeout = 0`, `SELECT pg_reload_conf()`)

	t.Run("fails whichever statement made it", func(t *testing.T) { on(t, bank).checkEveryStatementFails(standby) })
	t.Run("is an unknown outcome for every caller", func(t *testing.T) { on(t, bank).checkEveryCallerIsTold(standby) })
	t.Run("is not shown, published or sent", func(t *testing.T) { on(t, bank).checkNothingLeaves(standby) })
	t.Run("is not shown by another standby", func(t *testing.T) { on(t, bank).checkHistoryOnAStandby(standby) })
	t.Run("is not shown after a restart", func(t *testing.T) { on(t, bank).checkAfterARestart(standby) })
	s.CheckBooks()
}

// interruptWaits calls pg_cancel_backend or pg_terminate_backend on each commit that waits, until it is stopped.
func (s scene) interruptWaits(function string) (stop func()) {
	conn := s.Ledger()
	ctx, cancel := context.WithCancel(s.t.Context())
	var interrupting sync.WaitGroup
	interrupting.Go(func() {
		for wait.For(ctx, 20*time.Millisecond) {
			_, err := conn.Exec(context.WithoutCancel(ctx), `SELECT `+function+`(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`)
			assert.NoError(s.t, err)
		}
	})
	stop = func() {
		cancel()
		interrupting.Wait()
	}
	s.t.Cleanup(stop)
	return stop
}

// lose pauses the standby until the test ends, or resumes it.
func (s scene) lose(standby *sandbox.Postgres) {
	s.await(ready, s.readiness(s.Addresses.WriteMetrics))
	standby.Pause()
	s.t.Cleanup(standby.Resume)
}

func (s scene) checkEveryStatementFails(standby *sandbox.Postgres) {
	t, ctx := s.t, s.t.Context()
	s.exec(`CREATE TABLE scratch (n int)`, `GRANT ALL ON scratch TO wonjang_writer`)
	pool := drive.Must(postgres.Open(ctx, sandbox.WriterURL(s.Postgres)+"&client_min_messages=error", "test", 1))(t)
	defer pool.Close()
	const insert = `INSERT INTO scratch VALUES (1) RETURNING n`
	ways := map[string]func() error{
		"Exec":     func() error { _, err := pool.Exec(ctx, insert); return err },
		"QueryRow": func() error { return pool.QueryRow(ctx, insert).Scan(new(int)) },
		"One":      func() error { _, err := postgres.One(ctx, pool, "row", pgx.RowTo[int], insert); return err },
		"All":      func() error { _, err := postgres.All(ctx, pool, pgx.RowTo[int], insert); return err },
		"a transaction": func() error {
			return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { _, err := tx.Exec(ctx, insert); return err })
		},
		"a batch": func() error {
			return pool.SendBatch(ctx, &pgx.Batch{QueuedQueries: []*pgx.QueuedQuery{{SQL: insert}}}).Close()
		},
		"COPY": func() error {
			_, err := pool.CopyFrom(ctx, pgx.Identifier{"scratch"}, []string{"n"}, pgx.CopyFromRows([][]any{{1}}))
			return err
		},
	}
	s.lose(standby)
	for _, function := range []string{"pg_cancel_backend", "pg_terminate_backend"} {
		stop := s.interruptWaits(function)
		for name, way := range ways {
			err := postgres.Explain(way())
			assert.Equal(t, "outcome_unknown", problem.CodeOf(err), "%s, after %s: %v", name, function, err)
		}
		stop()
	}
	assert.Equal(t, []int{2 * len(ways)}, drive.Column[int](s.Bank, `SELECT count(*) FROM scratch`), "each had committed on the primary")
}

func (s scene) checkEveryCallerIsTold(standby *sandbox.Postgres) {
	t, ctx := s.t, s.t.Context()
	payer, payee := s.NewCustomer(1000), s.NewCustomer(0)
	paid := payer.Pay(payee, 1)
	signIn := func() string {
		challenge := drive.Must(payer.Write().CreateChallengeWithResponse(ctx, writeclient.CreateChallengeJSONRequestBody{DeviceID: payer.DeviceID}))(t)
		require.NotNil(t, challenge.JSON200, "%s", challenge.Body)
		return drive.Result(payer.Write().CreateSessionWithResponse(ctx, writeclient.CreateSessionJSONRequestBody{
			DeviceID: payer.DeviceID, Challenge: challenge.JSON200.Challenge, Signature: drive.Must(payer.Device().Sign(challenge.JSON200.Challenge))(t),
		}))
	}
	s.lose(standby)
	stop := s.interruptWaits("pg_cancel_backend")

	request := payer.Request(payee.Destination(), 10)
	assert.Equal(t, unknown, drive.Outcome(payer.Send("key", request)), "a transfer")
	assert.Equal(t, unknown, drive.Outcome(payer.Send("key", request)), "its replay")
	assert.Equal(t, unknown, signIn(), "a sign-in")
	assert.Equal(t, unknown, drive.Result(payer.Write().OpenClaimWithResponse(ctx, paid.TransferID, writeclient.NewClaim{Reason: "A slip"})), "a claim")
	assert.Equal(t, unknown, drive.Result(s.Ops(drive.Maker).RequestVerificationWithResponse(ctx)), "an operator's request")
	credit := sandboxclient.NetworkCredit{AccountNumber: payee.AccountNumber, Amount: 700, Reference: rand.Text()}
	early, _ := s.SendCredit(ctx, credit) // the simulator fails a credit that is not answered
	assert.NotEqual(t, "ACSC", early.Status, "a credit")
	assert.Equal(t, []int{711}, drive.Column[int](s.Bank, `SELECT ledger_balance FROM accounts WHERE number = $1`, payee.AccountNumber), "the primary has them")
	assert.Empty(t, drive.Column[string](s.Bank, `SELECT action FROM audit_events WHERE decision = 'declined'`), "what may have happened is not recorded as refused")

	stop()
	assert.Equal(t, unknown, signIn(), "a sign-in whose own time runs out")

	standby.Resume()
	s.await("201", func() string { return drive.Result(payer.TrySend("key", request)) })
	assert.Equal(t, "ACSC", drive.Must(s.SendCredit(ctx, credit))(t).Status)
	assert.EqualValues(t, 711, payee.Account().LedgerBalance)
}

// outcomes makes some calls at once, since each may take the time that a wait is given.
func outcomes(calls map[string]func() string) map[string]string {
	var mu sync.Mutex
	var calling sync.WaitGroup
	got := map[string]string{}
	for name, call := range calls {
		calling.Go(func() {
			outcome := call()
			mu.Lock()
			defer mu.Unlock()
			got[name] = outcome
		})
	}
	calling.Wait()
	return got
}

func (s scene) transferOf(key string) string {
	made := drive.Column[id.Transfer](s.Bank, `SELECT id FROM transfers WHERE idempotency_key = $1`, key)
	require.Len(s.t, made, 1, "the primary has the transfer")
	return made[0].String()
}

// waysToSee are the requests that would show a customer's latest transfer.
func (s scene) waysToSee(c *drive.Customer, key string) map[string]func() string {
	ctx, ops := s.t.Context(), s.Ops(drive.Maker)
	transferID := s.transferOf(key)
	version := drive.Column[int64](s.Bank, `SELECT version FROM accounts WHERE number = $1`, c.AccountNumber)[0]
	return map[string]func() string{
		"the transfer":    func() string { return drive.Result(c.Write().GetTransferWithResponse(ctx, transferID, nil)) },
		"the list":        func() string { return drive.Result(c.Write().ListTransfersWithResponse(ctx, nil)) },
		"the limits":      func() string { return drive.Result(c.Write().GetLimitsWithResponse(ctx)) },
		"the history":     func() string { return drive.Result(c.Read().ListTransactionsWithResponse(ctx, c.AccountID, nil)) },
		"staff's account": func() string { return drive.Result(ops.GetAccountWithResponse(ctx, c.AccountID)) },
		"staff's search": func() string {
			return drive.Result(ops.SearchTransfersWithResponse(ctx, &opsclient.SearchTransfersParams{}))
		},
		"the balance": func() string {
			return drive.Result(c.Read().GetBalanceWithResponse(ctx, c.AccountID, &readclient.GetBalanceParams{MinVersion: &version}))
		},
	}
}

func (s scene) assertHidden(ways map[string]func() string) {
	s.t.Helper()
	for name, outcome := range outcomes(ways) {
		assert.Regexp(s.t, `^503 `, outcome, name)
	}
}

func (s scene) awaitShown(ways map[string]func() string) {
	s.t.Helper()
	for _, way := range ways {
		s.await("200", way)
	}
}

func (s scene) checkNothingLeaves(standby *sandbox.Postgres) {
	t, ctx := s.t, s.t.Context()
	payer, payee := s.NewCustomer(1000), s.NewCustomer(0)
	copies := func() int {
		return len(drive.Must(filepath.Glob(filepath.Join(s.Dir, "checkpoints", "*", "*.jsonl")))(t))
	}
	s.lose(standby)
	stop := s.interruptWaits("pg_cancel_backend")
	safe := drive.Column[int](s.Bank, `SELECT count(*) FROM checkpoints`)[0]

	assert.Equal(t, unknown, drive.Outcome(payer.Send("abroad", payer.Request(atAnotherBank, 20))))
	assert.Equal(t, unknown, drive.Outcome(payer.Send("home", payer.Request(payee.Destination(), 10))))
	ways, home := s.waysToSee(payer, "home"), s.transferOf("home")
	// The workers' and the relay's commits go on being cancelled, until the sealer has claimed its job.
	s.exec(`SET synchronous_commit = local; UPDATE jobs SET due_at = now(), lease_until = NULL WHERE name = 'seal'; UPDATE agenda SET due_at = now()`)
	s.await("[true]", func() string {
		return fmt.Sprint(drive.Column[bool](s.Bank, `SELECT due_at > now() FROM jobs WHERE name = 'seal'`))
	})
	s.await("[true]", func() string {
		return fmt.Sprint(drive.Column[bool](s.Bank, `SELECT bool_and(due_at > now()) IS NOT FALSE FROM agenda`))
	})
	s.assertHidden(ways)
	stop()
	s.assertHidden(ways) // now each waits, until its time runs out
	s.await(notReady, s.readiness(s.Addresses.WriteMetrics))

	assert.Empty(t, drive.Must(s.NetworkPayments(ctx))(t))
	assert.Empty(t, s.Inbox.Read("", home).Items)
	assert.LessOrEqual(t, copies(), safe)
	assert.NotContains(t, s.inRedis(payee.AccountID), `"ledger_balance":10,`)
	assert.Equal(t, []bool{true}, drive.Column[bool](s.Bank, `SELECT count(*) >= 2 FROM outbox_events`), "the events wait")

	standby.Resume()
	s.exec(`UPDATE jobs SET due_at = now(), lease_until = NULL WHERE name = 'seal'`) // sooner than the cancelled claim runs out
	s.awaitShown(ways)
	s.await(ready, s.readiness(s.Addresses.WriteMetrics))
	s.awaitMatch(`"ledger_balance":10,`, func() string { return s.inRedis(payee.AccountID) })
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.NotEmpty(c, s.Inbox.Read("", home).Items)
		assert.Greater(c, copies(), safe)
	})
	assert.Equal(t, map[string]int{"201": 8}, drive.Tally(drive.Race(t, 8, func(int) (*writeclient.CreateTransferReply, error) {
		return payer.TrySend(rand.Text(), payer.Request(payee.Destination(), 1))
	})), "no pool is left stuck")
}

// A standby is sent every commit at once, whether or not the synchronous one has it.
func (s scene) checkHistoryOnAStandby(synchronous *sandbox.Postgres) {
	t, ctx := s.t, s.t.Context()
	other := drive.Must(s.BackUp(ctx))(t)
	require.NoError(t, other.Follow(s.Postgres))
	plain := other.Command
	other.Command = func() *exec.Cmd {
		cmd := plain()
		cmd.Args = append(cmd.Args, "-c", "primary_conninfo="+s.OwnerURL()+"&application_name=another")
		return cmd
	}
	require.NoError(t, other.Start(ctx))
	defer other.Stop()
	// So wide a bound lets access be judged from Redis alone.
	reader := s.serve(sandbox.ReadProgram, "--roles", "api", "--history-database-url", sandbox.ReaderURL(other), "--freshness-bound", "10m")
	payer, payee := s.NewCustomer(1000).ReadingFrom(reader.address), s.NewCustomer(0)
	history := func() string {
		return drive.Result(payer.Read().ListTransactionsWithResponse(ctx, payer.AccountID, nil))
	}
	s.await("200", history)
	s.awaitMatch(`"ledger_balance":1000,`, func() string { return s.inRedis(payer.AccountID) })

	s.lose(synchronous)
	stop := s.interruptWaits("pg_cancel_backend")
	assert.Equal(t, unknown, drive.Outcome(payer.Send("elsewhere", payer.Request(payee.Destination(), 10))))
	s.await("<nil>", func() string {
		return fmt.Sprint(other.Exec(ctx, "wonjang", `DO $$ BEGIN ASSERT EXISTS (SELECT FROM transfers WHERE idempotency_key = 'elsewhere'); END $$`))
	})
	assert.Equal(t, unavailable, history())

	stop()
	synchronous.Resume()
	s.await("200", history)
}

func (s scene) checkAfterARestart(standby *sandbox.Postgres) {
	t, ctx := s.t, s.t.Context()
	payer, payee := s.NewCustomer(1000), s.NewCustomer(0)
	request := payer.Request(payee.Destination(), 10)
	s.lose(standby)
	answer := make(chan string, 1)
	go func() { answer <- drive.Result(payer.TrySend("crash", request)) }()
	s.await("[1]", func() string {
		return fmt.Sprint(drive.Column[int](s.Bank, `SELECT count(*) FROM pg_stat_activity a WHERE wait_event = 'SyncRep' AND EXISTS (
			SELECT FROM pg_locks WHERE pid = a.pid AND relation = 'ledger_entries'::regclass)`))
	})
	s.Postgres.Kill()
	assert.Equal(t, unknown, <-answer)
	require.NoError(t, s.Postgres.Start(ctx))
	// The services pass by a primary that nobody is connected to as a standby.
	silent := drive.Must(pgconn.Connect(ctx, s.OwnerURL()+"&replication=true"))(t)
	defer silent.Close(ctx)
	s.await("[2]", func() string {
		return fmt.Sprint(drive.Column[int](s.Bank, `SELECT count(DISTINCT application_name) FROM pg_stat_activity
			WHERE application_name IN ('read-service clock', 'write-service queries')`))
	})

	ways := s.waysToSee(payer, "crash")
	s.assertHidden(ways)

	standby.Resume()
	s.awaitShown(ways)
	s.await("201", func() string { return drive.Result(payer.TrySend("crash", request)) })
	assert.EqualValues(t, 10, payee.Account().LedgerBalance)
}
