//go:build long

package recovery

import (
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// withNamedStandby adds a standby, and tells both servers their names.
func (s scene) withNamedStandby(synchronous bool) *sandbox.Postgres {
	s.t.Helper()
	standby := drive.Must(s.AddStandby(s.t.Context(), synchronous))(s.t)
	for name, server := range map[string]*sandbox.Postgres{"primary": s.Postgres, "standby": standby} {
		conn := drive.Must(pgx.Connect(s.t.Context(), server.URL("owner", "postgres")))(s.t)
		for _, sql := range []string{`SET wonjang.server_name = ''`, `ALTER SYSTEM SET wonjang.server_name = '` + name + `'`, `SELECT pg_reload_conf()`} {
			drive.Must(conn.Exec(s.t.Context(), sql))(s.t)
		}
		require.NoError(s.t, conn.Close(s.t.Context()))
	}
	s.restartServices()
	return standby
}

func (s scene) generations() (generations []string) {
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Address})
	defer client.Close()
	for partition := range 4 {
		generations = append(generations, drive.Must(client.HGet(s.t.Context(), fmt.Sprintf("wonjang:{%d}", partition), "generation").Result())(s.t))
	}
	return generations
}

func (s scene) awaitReason(part string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		assert.Contains(c, drive.Column[string](s.Bank, `SELECT mode || ': ' || reason FROM mode_in_force WHERE NOT recovered`), "verify: The database was promoted or restored. It may have lost commits: "+part+".")
	})
}

func TestLongAPromotionThatIsProvenReopensTheBankAndKeepsRedis(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	standby := s.withNamedStandby(true)
	load := s.startTraffic(directly)
	load.awaitMore(200)
	epoch, generations, acknowledged := s.epoch(), s.generations(), load.answered()

	s.Postgres.Kill()
	s.promote(standby)
	load.awaitMore(200 + payers)
	load.finish()

	assert.Empty(t, load.notInLedger(acknowledged))
	load.checkMovedOnce()
	s.runReadService("verify")
	assert.Equal(t, epoch, s.epoch())
	assert.Equal(t, generations, s.generations())
	assert.Equal(t, []string{"system verify standby", "system read_only", "system same_bank", "system institutions", "system replay", "system final_verify", "system normal"},
		drive.Column[string](s.Bank, `SELECT concat_ws(' ', actor_type, details ->> 'mode', details -> 'proof' ->> 'server') FROM audit_events WHERE action = 'mode.set' ORDER BY id`))
	assert.Equal(t, []bool{true}, drive.Column[bool](s.Bank, `SELECT (details -> 'proof' -> 'checked' ->> 'entries')::int > 0 FROM audit_events WHERE details -> 'proof' IS NOT NULL`))
	s.requireSound()
}

// The standby's own copy says that every commit had to reach it, and no process is left that remembers better.
func TestLongAStandbyThatWasGivenUpIsNotProven(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	standby := s.withNamedStandby(true)
	s.await("standby", func() string { return drive.Column[string](s.Bank, `SELECT standby_names FROM ledger_state`)[0] })
	standby.Stop()
	last := drive.Column[time.Time](s.Bank, `SELECT now()`)[0]
	for _, sql := range []string{`ALTER SYSTEM SET synchronous_standby_names = ''`, `SELECT pg_reload_conf()`} {
		require.NoError(t, s.Postgres.Exec(t.Context(), "postgres", sql))
	}
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Address})
	defer client.Close()
	drive.Eventually(t, func(c *assert.CollectT) { // so Kafka has a later heartbeat
		watermark, _ := client.HGet(t.Context(), "wonjang:{0}", "watermark").Int64()
		assert.Greater(c, watermark, last.UnixMicro())
	})
	kill(s.WriteService)
	s.Postgres.Stop()

	s.start(standby.Part)
	s.promote(standby)
	s.start(s.WriteService)
	s.awaitReason("the old primary went on after the last that this server has of it")
}

func TestLongAPromotedLedgerWithAFindingStaysClosed(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	standby := s.withNamedStandby(true)
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE jobs SET enabled = false WHERE name = 'seal'`))(t)
	payer := s.NewCustomer(1000)
	payer.Pay(s.NewCustomer(0), 10)
	drive.Must(s.Ledger().Exec(t.Context(), `SET session_replication_role = replica; UPDATE accounts SET ledger_balance = 991 WHERE ledger_balance = 990`))(t)

	s.Postgres.Kill()
	s.promote(standby)
	s.awaitReason("its newest rows do not verify")
}

// The old primary needs no standby, so it would go on taking commits on the connections that are open.
func TestLongServicesLeaveAnOldPrimaryThatStillWorks(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	old, standby := s.Postgres, s.withNamedStandby(false)
	payer, payee := s.NewCustomer(1000), s.NewCustomer(0)
	payer.Pay(payee, 10)

	s.promote(standby)
	s.await(notYet, func() string { return send(payer, payee.Destination()) })
	s.await("[verify]", func() string {
		return fmt.Sprint(drive.Column[string](s.Bank, `SELECT mode FROM mode_in_force WHERE NOT recovered`))
	})
	s.Postgres = old
	s.await("[]", func() string {
		return fmt.Sprint(drive.Column[string](s.Bank, `SELECT application_name FROM pg_stat_activity WHERE application_name SIMILAR TO '%-service %' AND application_name NOT LIKE '%lookout'`))
	})
}
