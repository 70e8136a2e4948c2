//go:build long

package recovery

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongAStandbyClaimsNoMoreThanItHasReplayed(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	standby := drive.Must(s.AddStandby(ctx, false))(t)
	// A wide bound, so that what is old is served, and its as_of can be judged.
	lenient := drive.Must(s.AddService(ctx, sandbox.ReadProgram, "--roles", "api", "--database-url", sandbox.ReaderURL(standby), "--freshness-bound", "10m"))(t)
	strict := drive.Must(s.AddService(ctx, sandbox.ReadProgram, "--roles", "api", "--database-url", sandbox.ReaderURL(standby)))(t)
	payer, payee := s.NewCustomer(1000).ReadingFrom(lenient.Address), s.NewCustomer(0)
	history := func() (entries int, asOf time.Time) {
		reply := drive.Must(payer.Read().ListTransactionsWithResponse(ctx, payer.AccountID, nil))(t)
		if reply.JSON200 == nil {
			return 0, asOf
		}
		return len(reply.JSON200.Items), reply.JSON200.AsOf
	}
	awaitEntries := func(want int) {
		s.await(fmt.Sprint(want), func() string { entries, _ := history(); return fmt.Sprint(entries) })
	}
	awaitEntries(1)

	require.NoError(t, standby.Exec(ctx, "postgres", `SELECT pg_wal_replay_pause()`))
	s.await("<nil>", func() string {
		return fmt.Sprint(standby.Exec(ctx, "postgres", `DO $$ BEGIN ASSERT pg_get_wal_replay_pause_state() = 'paused'; END $$`))
	})
	pausedAt := time.Now()
	paid := payer.Pay(payee, 100)

	entries, asOf := history()
	assert.Equal(t, 1, entries)
	assert.True(t, asOf.Before(pausedAt), "history as of %s", asOf)
	s.await("200", func() string { // Redis is ahead of the standby, and is believed
		return drive.Result(payer.Read().GetBalanceWithResponse(ctx, payer.AccountID, atLeast(paid.SourceVersion)))
	})

	past := func() (*readclient.GetBalanceReply, error) {
		return payer.Read().GetBalanceWithResponse(ctx, payer.AccountID, &readclient.GetBalanceParams{At: &paid.CreatedAt})
	}
	assert.Equal(t, "503 not_final", drive.Result(past()))

	s.Redis.Kill()
	behind := payer.Balance(0)
	assert.EqualValues(t, 1000, behind.LedgerBalance)
	assert.True(t, behind.AsOf.Before(pausedAt), "a balance as of %s", behind.AsOf)
	assert.Equal(t, notYet, drive.Result(payer.Read().GetBalanceWithResponse(ctx, payer.AccountID, atLeast(paid.SourceVersion))))
	s.await(notYet, func() string { return s.readBalance(payer.ReadingFrom(strict.Address)) }) // access that is stale is no access

	require.NoError(t, standby.Exec(ctx, "postgres", `SELECT pg_wal_replay_resume()`))
	awaitEntries(2)
	assert.EqualValues(t, 900, payer.BalanceAt(paid.CreatedAt))
	s.await("200", func() string {
		return drive.Result(payer.ReadingFrom(strict.Address).Read().GetBalanceWithResponse(ctx, payer.AccountID, atLeast(paid.SourceVersion)))
	})
}

func atLeast(version int64) *readclient.GetBalanceParams {
	return &readclient.GetBalanceParams{MinVersion: &version}
}
