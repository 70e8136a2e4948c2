// Package verify_test changes a bank's past as its database's superuser could, and
// holds the services' own checks to finding it.
package verify_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// scene is the shared bank, or a copy of its database and its checkpoints.
type scene struct {
	drive.Bank
	t      *testing.T
	db     *pgx.Conn // as the superuser
	folder string
	flags  []string // that point a command at the copy
}

// past is what the bank did before any test, under three checkpoints or more. Its
// names stand for ids: as $name in SQL, and in what a test expects.
var past struct {
	once  sync.Once
	names map[string]string
}

// live returns the running bank, which a test must leave sound.
func live(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	bank := drive.On(t, testbed.SharedBank(t))
	s := scene{Bank: bank, t: t, folder: filepath.Join(bank.Dir, "checkpoints")}
	past.once.Do(s.makePast)
	require.NotNil(t, past.names, "the bank has no past")
	s.db = bank.Ledger()
	return s
}

func (s scene) makePast() {
	s.db = s.Ledger()
	ann, bob := s.NewCustomer(10_000), s.NewCustomer(0)
	send := func(request writeclient.TransferRequest) string {
		return drive.TransferIn(ann.Send(rand.Text(), request)).TransferID
	}
	names := map[string]string{"ann": ann.AccountID, "bob": bob.AccountID}
	names["returned"] = send(ann.Request(writeclient.Destination{BankCode: "088", AccountNumber: "1100006"}, 70))
	s.seal()
	names["first"], names["second"] = ann.Pay(bob, 100).TransferID, ann.Pay(bob, 200).TransferID
	names["abroad"] = send(ann.Request(writeclient.Destination{BankCode: "088", AccountNumber: "1109999"}, 50))
	names["failed"] = send(ann.Request(bob.Destination(), 20_000))
	held := ann.Request(bob.Destination(), 400)
	held.ExecuteAt = new(time.Now().Add(24 * time.Hour))
	names["held"] = send(held)
	s.seal()
	s.await(`SELECT count(*) = 1 FROM transfers WHERE status = 'REVERSED'`)
	s.await(`SELECT count(*) = 0 FROM transfers WHERE rail = 'interbank' AND status IN ('RESERVED', 'UNKNOWN')`)
	employer, employee := s.NewCustomer(30), s.NewCustomer(0)
	names["batch"] = employer.StartBatch(drive.Line(employee.Destination(), 10), drive.Line(employee.Destination(), 20))
	s.AwaitBatch(names["batch"], "done 2/0/0")
	names["last"] = ann.Pay(bob, 300).TransferID
	s.seal()

	// Only a database that nobody is using can be copied.
	ctx := s.t.Context()
	require.NoError(s.t, s.db.Close(ctx))
	s.WriteService.Stop()
	s.ReadService.Stop()
	require.NoError(s.t, s.Postgres.Exec(ctx, "postgres", `CREATE DATABASE past TEMPLATE wonjang STRATEGY wal_log`))
	require.NoError(s.t, os.CopyFS(filepath.Join(s.Dir, "past"), os.DirFS(s.folder)))
	require.NoError(s.t, errors.Join(s.WriteService.Start(ctx), s.ReadService.Start(ctx)))
	past.names = names
}

// copied returns a copy of the past, which is the test's to damage.
func copied(t *testing.T) scene {
	t.Helper()
	testbed.Slow(t)
	s, name := live(t), "copy_"+strings.ToLower(rand.Text())
	require.NoError(t, s.Postgres.Exec(t.Context(), "postgres", `CREATE DATABASE `+name+` TEMPLATE past`))
	require.NoError(t, s.Postgres.Exec(t.Context(), name, testbed.AsOriginal))
	s.db = drive.Must(pgx.Connect(t.Context(), s.Postgres.URL("owner", name)))(t)
	t.Cleanup(func() { _ = s.db.Close(context.Background()) })
	s.folder = t.TempDir()
	require.NoError(t, os.CopyFS(s.folder, os.DirFS(filepath.Join(s.Dir, "past"))))
	s.flags = []string{"--database-url", s.Postgres.URL("write_service", name)}
	return s
}

// served starts a worker and the operator API on a copy.
func (s scene) served() (scene, *sandbox.Part) {
	s.t.Helper()
	return s.servedBy("worker,ops")
}

func (s scene) servedBy(roles string) (scene, *sandbox.Part) {
	s.t.Helper()
	other := &sandbox.Bank{Config: s.Config, Operators: s.Operators, Postgres: s.Postgres}
	other.Addresses.Ops = testbed.FreeAddress(s.t)
	flags := []string{
		"--roles=" + roles, "--job-lease=1s", "--push-url=", "--push-secret-file=", "--checkpoints-dir", s.folder, "--ops-listen", other.Addresses.Ops,
		"--topic=unused",
	} // the live bank's topic would show that a copy has gone back
	part := drive.Must(s.AddService(s.t.Context(), sandbox.WriteProgram, append(flags, s.flags...)...))(s.t)
	s.t.Cleanup(part.Kill)
	s.Bank = drive.On(s.t, other)
	return s, part
}

// storeApart gives each carried audit record a row of its own, which changes no record and no seal.
const storeApart = `
	INSERT INTO audit_records SELECT * FROM audit_events WHERE id IN (SELECT id FROM ledger_transactions WHERE audit_hash IS NOT NULL);
	UPDATE ledger_transactions SET audit_hash = NULL WHERE audit_hash IS NOT NULL;`

// tamper runs SQL with every trigger off. It can change a transaction or its audit record, and leave the other be.
func (s scene) tamper(sql string) {
	s.t.Helper()
	drive.Must(s.db.Exec(s.t.Context(), `SET LOCAL session_replication_role = replica; `+storeApart+withUUIDs(sql)))(s.t)
}

func withUUIDs(sql string) string {
	for name, text := range past.names {
		raw, _ := id.Parse[id.Transfer]("trf_" + text[4:])
		sql = strings.ReplaceAll(sql, "$"+name, fmt.Sprintf("'%x'::uuid", raw[:]))
	}
	return sql
}

func withIDs(pattern string) string {
	for name, text := range past.names {
		pattern = strings.ReplaceAll(pattern, "$"+name, text)
	}
	return pattern
}

func value[T any](s scene, query string) (v T) {
	s.t.Helper()
	require.NoError(s.t, s.db.QueryRow(s.t.Context(), withUUIDs(query)).Scan(&v))
	return v
}

func (s scene) await(query string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		var holds bool
		require.NoError(c, s.db.QueryRow(s.t.Context(), query).Scan(&holds))
		assert.True(c, holds, query)
	})
}

// seal returns once all that is committed is under a checkpoint with a copy.
func (s scene) seal() {
	s.t.Helper()
	written := value[int64](s, `SELECT max(written_by)::text::bigint FROM audit_events`)
	drive.Eventually(s.t, func(c *assert.CollectT) {
		var number, to int64
		require.NoError(c, s.db.QueryRow(s.t.Context(), `
			WITH hastened AS (UPDATE jobs SET due_at = now() WHERE name = 'seal')
			SELECT coalesce(max(number), 0), coalesce(max((statement::json ->> 'to')::bigint), 0) FROM checkpoints`).Scan(&number, &to))
		assert.Greater(c, to, written)
		assert.FileExists(c, s.copyOf(number))
	})
}

func (s scene) copyOf(checkpoint int64) string {
	return filepath.Join(s.folder, "000000", fmt.Sprintf("%010d.jsonl", checkpoint))
}

// run returns all that a command printed, and whether it succeeded.
func (s scene) run(program string, args ...string) (string, bool) {
	s.t.Helper()
	var printed bytes.Buffer
	command := s.Command(s.t.Context(), program, args...)
	command.Stdout, command.Stderr = &printed, &printed
	err := command.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		require.NoError(s.t, err)
	}
	require.NotRegexp(s.t, `DATA RACE|panic`, printed.String())
	return printed.String(), err == nil
}

func (s scene) verify(flags ...string) (string, bool) {
	s.t.Helper()
	return s.run(sandbox.WriteProgram, append(append([]string{"verify", "--checkpoints-dir", s.folder}, s.flags...), flags...)...)
}

func (s scene) isSound() {
	s.t.Helper()
	printed, ok := s.verify()
	require.True(s.t, ok, printed)
	assert.Contains(s.t, printed, "OK: no findings.")
}

// finds fails the test unless verify fails with a line that starts with each pattern.
func (s scene) finds(patterns ...string) (printed string) {
	s.t.Helper()
	printed, ok := s.verify()
	assert.False(s.t, ok, "verify succeeded")
	for _, pattern := range patterns {
		assert.Regexp(s.t, `(?m)^`+withIDs(pattern), printed)
	}
	return printed
}

func (s scene) request() string {
	s.t.Helper()
	accepted := drive.Must(s.Ops(drive.Maker).RequestVerificationWithResponse(s.t.Context()))(s.t)
	require.Equal(s.t, "202", drive.Outcome(accepted))
	return accepted.JSON202.VerificationID
}

// when returns a verification once it has come to a state.
func (s scene) when(verification string, reached func(opsclient.Verification) bool) (v opsclient.Verification) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := s.Ops(drive.Support).GetVerificationWithResponse(s.t.Context(), verification)
		require.Equal(c, "200", drive.Result(read, err))
		v = *read.JSON200
		assert.True(c, reached(v), "%s", read.Body)
	})
	return v
}

func done(v opsclient.Verification) bool { return v.Status == opsclient.VerificationStatusDone }
