//go:build long

package recovery

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongDrillRestore(t *testing.T) {
	s, ctx := newDrill(t), t.Context()
	lostServer := s.Postgres
	require.NoError(t, lostServer.ArchiveWAL())
	lostServer.Stop()
	require.NoError(t, lostServer.Start(ctx))
	backup := drive.Must(s.BackUp(ctx))(t)
	s.restartServices()
	require.NoError(t, s.SetBankMode(ctx, atHangingBank.BankCode, "normal"))
	witness := s.NewCustomer(1_000_000)
	load := s.startTraffic(directly)
	load.awaitMore(1000)

	// The archive is good up to here. Redis, the seals and the network hear of more.
	safe := load.answered()
	drive.Column[string](s.Bank, `SELECT pg_create_restore_point('last_good')::text`)
	load.awaitMore(200)
	load.finish()
	ahead := witness.Pay(load.customers[0], 77).SourceVersion
	s.await("true", func() string { return fmt.Sprint(s.versionInRedis(witness) == ahead) })
	s.sealAndArchive()

	lostServer.Kill()
	watch := stopwatch{time.Now()}
	fmt.Printf("The database is lost after %d acknowledged transfers. Its archive ends after %d.\n", len(load.payments), len(safe))
	require.NoError(t, backup.RestoreTo(lostServer, "last_good"))
	require.NoError(t, backup.Start(ctx))
	s.Postgres = backup
	s.awaitClosed()
	watch.lap("base backup restored, and WAL replayed")
	missing := load.notInLedger(safe)
	require.Empty(t, missing)

	s.setLostCheckpointsAside()
	s.requireSound()
	watch.lap("books verified")
	s.openToReads(witness, watch)
	s.checkNothingAheadIsServed(witness, load.customers)
	breaks := s.openToTransfers(witness, load.customers[0], watch)

	lost := load.notInLedger(load.payments)
	var paidOut int
	for _, p := range lost {
		if p.request.Destination == atWorkingBank && p.transfer.Status == "POSTED" {
			paidOut++
		}
	}
	require.NotZero(t, paidOut)
	assert.GreaterOrEqual(t, breaks, paidOut, "the statement shows each lost payment that left the bank")
	s.CheckBooks()
	fmt.Printf("Lost with the end of the archive: %d, of which %d had gone to another bank. Breaks: %d.\n", len(lost), paidOut, breaks)
}

// sealAndArchive waits for a checkpoint of what will be lost, and for the WAL to be archived.
func (s scene) sealAndArchive() {
	s.await("true", func() string {
		_, _ = s.Ops(drive.Maker).RunJobWithResponse(s.t.Context(), "seal")
		return drive.Column[string](s.Bank, `SELECT EXISTS (SELECT FROM checkpoints WHERE (statement::json ->> 'to')::numeric >
			(SELECT max(written_by::text::numeric) FROM ledger_entries))::text`)[0]
	})
	s.await("true", func() string {
		copies, _ := filepath.Glob(filepath.Join(s.Dir, "checkpoints", "*", "*.jsonl"))
		return drive.Column[string](s.Bank, `SELECT (count(*) <= $1)::text FROM checkpoints`, len(copies))[0]
	})
	segment := drive.Column[string](s.Bank, `SELECT pg_walfile_name(pg_switch_wal())`)[0]
	s.await("true", func() string {
		return drive.Column[string](s.Bank, `SELECT (last_archived_wal >= $1)::text FROM pg_stat_archiver`, segment)[0]
	})
}

// setLostCheckpointsAside does as an operator would, once the bank has named them.
func (s scene) setLostCheckpointsAside() {
	found := s.verify()
	require.False(s.t, found.Ok, "a loss must not pass unseen")
	for _, finding := range found.Findings {
		require.Regexp(s.t, `^checkpoint \d+$`, finding.Object, "%+v", finding)
	}
	s.mustRun("accept-lost-checkpoints", "--incident", "drill")
}

// checkNothingAheadIsServed reads until Redis serves again, while no money moves.
func (s scene) checkNothingAheadIsServed(witness *drive.Customer, others []*drive.Customer) {
	require.EqualValues(s.t, 1_000_000, witness.Account().LedgerBalance, "the ledger has lost the last payment")
	for _, c := range append(others, witness) {
		want := c.Account()
		s.await("projection", func() string {
			served := c.Balance(0)
			assert.Equal(s.t, [2]int64{want.Version, want.LedgerBalance}, [2]int64{served.Version, served.LedgerBalance})
			return string(served.Source)
		})
	}
	assert.Equal(s.t, witness.Account().Version, s.versionInRedis(witness))
}
