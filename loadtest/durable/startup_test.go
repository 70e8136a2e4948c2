//go:build linux

package durable

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestWhatAServiceWillNotServeWith(t *testing.T) {
	t.Parallel()
	bank := testbed.NewBank(t)
	t.Run("a login that can rewrite the ledger", func(t *testing.T) { on(t, bank).checkPowerfulLogins() })
	t.Run("a public key that is not the write service's", func(t *testing.T) { on(t, bank).checkWrongPublicKey() })
	t.Run("an audit key that is not the ledger's", func(t *testing.T) { on(t, bank).checkWrongAuditKey() })
	t.Run("the old key, once it has been replaced", func(t *testing.T) { on(t, bank).checkReplacingTheKey() })
	t.Run("such a login, when the database is reached late", func(t *testing.T) { on(t, bank).checkPowerfulLoginFoundLate() })
}

func (s scene) urlOf(login string) string {
	parsed := drive.Must(url.Parse(s.OwnerURL()))(s.t)
	parsed.User = url.UserPassword(login, "hunter2")
	return parsed.String()
}

func (s scene) awaitRefusal(p *process, pattern string) {
	s.t.Helper()
	s.await("exit status 1", p.state)
	assert.Regexp(s.t, pattern, p.log())
	assert.NotContains(s.t, p.log(), "hunter2")
}

func (s scene) checkPowerfulLogins() {
	const login = ` LOGIN PASSWORD 'hunter2' IN ROLE wonjang_writer, wonjang_reader`
	s.exec(`CREATE ROLE keeper`+login, `ALTER TABLE audit_records OWNER TO keeper`,
		`CREATE ROLE staff NOINHERIT IN ROLE keeper`, `CREATE ROLE deputy`+login+`, staff`,
		`CREATE ROLE landlord`+login, `ALTER DATABASE wonjang OWNER TO landlord`,
		`CREATE ROLE boss SUPERUSER`+login,
		`CREATE ROLE lodger`+login, `CREATE TABLE notes ()`, `ALTER TABLE notes OWNER TO lodger`)

	for name, power := range map[string]string{
		"boss": "is a superuser", "landlord": "owns the database", "keeper": "owns the table audit_records",
		"deputy": "is a member of keeper, which owns the table audit_records",
	} {
		for _, program := range []string{sandbox.WriteProgram, sandbox.ReadProgram} {
			s.awaitRefusal(s.serve(program, "--database-url", s.urlOf(name)), `error: --database-url: the login `+name+` `+power)
		}
	}
	s.awaitRefusal(s.serve(sandbox.ReadProgram, "--history-database-url", s.urlOf("keeper")), `error: --history-database-url: the login keeper owns`)
	s.await(ready, s.readiness(s.serve(sandbox.WriteProgram, "--database-url", s.urlOf("lodger")).metrics)) // whose table is not the ledger's
}

func (s scene) checkPowerfulLoginFoundLate() {
	s.Postgres.Stop()
	early := []*process{s.serve(sandbox.WriteProgram, "--database-url", s.OwnerURL()), s.serve(sandbox.ReadProgram, "--database-url", s.OwnerURL())}
	for _, p := range early {
		s.await(notReady, s.readiness(p.metrics))
	}
	require.NoError(s.t, s.Postgres.Start(s.t.Context()))
	for _, p := range early {
		s.awaitRefusal(p, `error: --database-url: the login owner is a superuser`)
	}
}

func (s scene) makeKeys(dir string) {
	said, err := s.Command(s.t.Context(), sandbox.WriteProgram, "init", "--keys-dir", dir).CombinedOutput()
	require.NoError(s.t, err, "%s", said)
}

func (s scene) balanceAt(c *drive.Customer, address string) func() string {
	return func() string {
		return drive.Result(c.ReadingFrom(address).Read().GetBalanceWithResponse(s.t.Context(), c.AccountID, nil))
	}
}

func (s scene) checkWrongPublicKey() {
	t, dir, customer := s.t, s.t.TempDir(), s.NewCustomer(0)
	s.makeKeys(dir)
	wrongKey := filepath.Join(dir, "token-public.pem")
	reader := s.serve(sandbox.ReadProgram, "--token-public-key", wrongKey)

	s.awaitMatch(`"level":"ERROR".*--token-public-key`, reader.log)
	assert.Equal(t, notReady, s.readiness(reader.metrics)())
	assert.Equal(t, unavailable, s.balanceAt(customer, reader.address)(), "the customer is not told that their token is bad")
	assert.Equal(t, ready, s.readiness(s.Addresses.ReadMetrics)(), "making other keys changes nothing")
	s.await(ready, s.readiness(s.serve(sandbox.ReadProgram, "--token-public-key", wrongKey, "--roles", "projector").metrics)) // which checks no token

	// The record outlasts the write service. With none, as before its upgrade, there is nothing to compare.
	s.WriteService.Stop()
	late := s.serve(sandbox.ReadProgram, "--token-public-key", wrongKey, "--roles", "api")
	s.awaitMatch(`"level":"ERROR".*--token-public-key`, late.log)
	s.exec(`DELETE FROM token_keys`)
	s.await(ready, s.readiness(late.metrics))
	require.NoError(t, s.WriteService.Start(t.Context()))
	s.await(notReady, s.readiness(late.metrics))
}

// It is what init makes when the folder of keys has been lost.
func (s scene) checkWrongAuditKey() {
	t, ctx, dir := s.t, s.t.Context(), s.t.TempDir()
	s.makeKeys(dir)
	stray := s.serve(sandbox.WriteProgram, "--keys-dir", dir)
	s.await(notReady, s.readiness(stray.metrics))
	staff := drive.On(t, &sandbox.Bank{Config: sandbox.Config{Addresses: sandbox.Addresses{Ops: stray.ops}}}).OpsWith(s.Operators[drive.Maker].Token)
	require.Equal(t, unavailable, drive.Result(staff.RequestVerificationWithResponse(ctx)))
	s.awaitMatch(`"level":"ERROR".*audit.key is not the key of this ledger`, stray.log)

	said, err := s.Command(ctx, sandbox.WriteProgram, "verify").CombinedOutput()
	require.NoError(t, err, "%s", said)
	assert.Equal(t, ready, s.readiness(s.Addresses.WriteMetrics)())
}

// checkReplacingTheKey follows the manual, one instance at a time.
func (s scene) checkReplacingTheKey() {
	t, customer, keys := s.t, s.NewCustomer(0), filepath.Join(s.Dir, "keys")
	oldLog := s.logFromNow(s.WriteService)
	require.NoError(t, os.Remove(filepath.Join(keys, "token-signing.pem")))
	s.makeKeys(keys)

	writer, reader := s.serve(sandbox.WriteProgram), s.serve(sandbox.ReadProgram)
	s.await(ready, s.readiness(writer.metrics))
	s.await(ready, s.readiness(reader.metrics))
	for _, log := range []func() string{oldLog, writer.log} {
		s.awaitMatch(`"level":"ERROR","msg":"another write service signs tokens with a different key`, log)
	}
	s.awaitMetric(writer.metrics, "wonjang_other_token_keys 1")
	s.await("200", s.balanceAt(customer, s.Addresses.Read))

	s.WriteService.Stop()
	s.exec(`UPDATE token_keys SET seen_at = now() + interval '9 hours'`) // which must not keep the old key alive
	s.awaitMetric(writer.metrics, "wonjang_other_token_keys 0")
	s.await(notReady, s.readiness(s.Addresses.ReadMetrics))
	customer = customer.WritingTo(writer.address)
	customer = customer.WithToken(drive.Must(customer.Device().SignIn(t.Context(), customer.Write()))(t).Token)
	s.await("200", s.balanceAt(customer, reader.address))
	assert.Equal(t, "[1]", fmt.Sprint(drive.Column[int](s.Bank, `SELECT count(*) FROM token_keys`)))
}
