//go:build long

package recovery

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongDrillFailOver(t *testing.T) {
	s, ctx := newDrill(t), t.Context()
	old, standby := s.Postgres, drive.Must(s.AddStandby(ctx, true))(t)
	s.restartServices()
	witness := s.NewCustomer(1_000_000)
	load := s.startTraffic(directly)
	require.Equal(t, "202", send(witness, atHangingBank))
	load.awaitMore(2000)

	old.Kill()
	watch, acknowledged := stopwatch{time.Now()}, load.answered()
	fmt.Printf("The primary is killed under load, after %d acknowledged transfers.\n", len(acknowledged))
	s.promote(standby)
	watch.lap("standby promoted")
	s.awaitClosed()
	s.requireSound()
	watch.lap("books verified")
	lost := load.notInLedger(acknowledged)
	require.Empty(t, lost)

	s.openToReads(witness, watch)
	for _, p := range acknowledged[len(acknowledged)-2*payers:] {
		load.requireReplayed(p)
	}
	assert.Equal(t, notYet, send(witness, load.customers[0].Destination()))
	require.NoError(t, s.SetBankMode(ctx, atHangingBank.BankCode, "normal"))
	assert.Zero(t, s.openToTransfers(witness, load.customers[0], watch))

	s.checkOldPrimaryIsShunned(old, witness, load)
	load.finish()
	load.checkMovedOnce()
	for _, p := range acknowledged {
		load.requireReplayed(p)
	}
	assert.Equal(t, []string{"system verify", "operator read_only", "operator same_bank", "operator institutions", "operator replay", "operator final_verify", "operator normal"},
		drive.Column[string](s.Bank, `SELECT actor_type || ' ' || (details ->> 'mode') FROM audit_events WHERE action = 'mode.set' AND decision = 'allowed' GROUP BY 1 ORDER BY min(id::text)`))
	fmt.Printf("Lost: %d. Replayed: %d. Transfers in all, each made once: %d. The old primary took none.\n", len(lost), len(acknowledged), len(load.payments))
}

// A bank that leaves fail-over to a tool can choose to go on without an admin.
func TestLongAPromotionCanKeepTheMode(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	standby := drive.Must(s.AddStandby(ctx, true))(t)
	withFlags(s.WriteService, "--keep-mode-after-promotion")
	s.restartServices()
	load := s.startTraffic(directly)
	load.awaitMore(100)
	epoch := drive.Column[int64](s.Bank, `SELECT epoch FROM ledger_state`)

	s.Postgres.Kill()
	s.promote(standby)
	load.awaitMore(100 + payers)

	assert.NotEqual(t, epoch, drive.Column[int64](s.Bank, `SELECT epoch FROM ledger_state`))
	load.finish()
	load.checkMovedOnce()
	s.runReadService("verify")
}

// With no synchronous standby to miss, only its timeline tells an old primary from the new.
func TestLongAServiceNeverGoesBackToAnOlderTimeline(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	payer, payee := s.NewCustomer(1000), s.NewCustomer(0)
	old, standby := s.Postgres, drive.Must(s.AddStandby(ctx, false))(t)
	s.restartServices()
	old.Stop()
	s.promote(standby)
	s.awaitClosed()
	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameNormal, Override: true})

	require.NoError(t, old.Start(ctx))
	s.cutConnections()
	request := payer.Request(payee.Destination(), 10)
	s.await("201", func() string { return drive.Result(payer.TrySend("after", request)) })

	assert.Equal(t, []int{1}, drive.Column[int](s.Bank, `SELECT count(*) FROM transfers WHERE idempotency_key = 'after'`))
}

func (s scene) cutConnections() {
	drive.Column[bool](s.Bank, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE '%-service %'`)
}

func (s scene) promote(standby *sandbox.Postgres) {
	s.t.Helper()
	require.NoError(s.t, standby.Exec(s.t.Context(), "postgres", `SELECT pg_promote()`))
	s.Postgres = standby
}

// checkOldPrimaryIsShunned starts it just as it was, with nobody having fenced it.
func (s scene) checkOldPrimaryIsShunned(old *sandbox.Postgres, c *drive.Customer, load *traffic) {
	t, ctx, current := s.t, s.t.Context(), s.Postgres
	require.NoError(t, old.Start(ctx))
	onOld := func() []string {
		s.Postgres = old
		defer func() { s.Postgres = current }()
		return drive.Column[string](s.Bank, `SELECT concat_ws(' ', pg_is_in_recovery(), (SELECT count(*) FROM transfers), (SELECT count(*) FROM audit_events), heartbeat) FROM ledger_state`)
	}
	before := onOld()
	require.Regexp(t, `^f `, before[0], "it takes itself for the primary")

	// It is first in the services' list, and they all have to connect again.
	s.cutConnections()
	load.awaitMore(200)

	// An instance that knows of no other server serves nothing.
	address := testbed.FreeAddress(t)
	strayed := s.Command(ctx, sandbox.WriteProgram, "serve", "--roles", "api,relay", "--database-url", sandbox.WriterURL(old),
		"--listen", address, "--metrics-listen", testbed.FreeAddress(t), "--network-listen", testbed.FreeAddress(t))
	require.NoError(t, strayed.Start())
	defer func() { _, _ = strayed.Process.Kill(), strayed.Wait() }()
	s.await(notYet, func() string { return send(c.WritingTo(address), load.customers[0].Destination()) })
	said, err := s.Command(ctx, sandbox.WriteProgram, "new-epoch", "--database-url", sandbox.WriterURL(old)).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "another may have taken its place")

	// Any other client's commit waits for a standby that will never come.
	waiting := make(chan error, 1)
	go func() { waiting <- old.Exec(ctx, "wonjang", `UPDATE ledger_state SET heartbeat = now()`) }()
	s.await("<nil>", func() string {
		return fmt.Sprint(old.Exec(ctx, "postgres", `DO $$ BEGIN ASSERT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'); END $$`))
	})
	assert.Empty(t, waiting)
	assert.Equal(t, before, onOld())
}
