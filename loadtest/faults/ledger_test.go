package faults

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLedgerFaults(t *testing.T) {
	t.Parallel()
	play(t, writeServiceDown, writeServiceKilledUnderLoad, postgresDown, ledgerOutOfReachAndAPartitionBehind)
}

func writeServiceDown(s *scene) {
	s.payWitnesses()
	s.WriteService.Stop()
	stopped := time.Now()
	s.awaitReads(fromLedger)
	s.awaitReadsPastTheBound(stopped)
	drive.Eventually(s.t, func(c *assert.CollectT) {
		history, err := s.busy[0].Read().ListTransactionsWithResponse(s.t.Context(), s.busy[0].AccountID, nil)
		require.NoError(c, err)
		require.NotNil(c, history.JSON200, "%s", history.Body)
		assert.NotEmpty(c, history.JSON200.Items)
	})
	s.start(s.WriteService)
}

// holdCommits makes a transfer's COMMIT wait while the test has advisory lock 1.
// It polls, because waiting for the lock would meet the service's lock_timeout.
const holdCommits = `
	CREATE FUNCTION hold_commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
		WHILE NOT pg_try_advisory_xact_lock_shared(1) LOOP PERFORM pg_sleep(0.01); END LOOP;
		RETURN NULL;
	END $$;
	CREATE CONSTRAINT TRIGGER hold_commit AFTER INSERT ON transfers INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hold_commit()`

func writeServiceKilledUnderLoad(s *scene) {
	ctx, ledger, began := s.t.Context(), s.Ledger(), time.Now()
	drive.Must(ledger.Exec(ctx, holdCommits))(s.t)
	s.startPaying(12, time.Millisecond, s.Addresses.Write)
	for range 2 { // wherever it happens to be
		s.awaitPayments()
		s.WriteService.Kill()
		s.start(s.WriteService)
	}

	// And at the worst moment: the money moves after the service has died.
	s.awaitPayments()
	drive.Must(ledger.Exec(ctx, `SELECT pg_advisory_lock(1)`))(s.t)
	s.awaitTrue(ledger, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep')`)
	s.WriteService.Kill()
	killed := time.Now()
	drive.Must(ledger.Exec(ctx, `SELECT pg_advisory_unlock(1)`))(s.t)
	s.start(s.WriteService)
	drive.Eventually(s.t, func(c *assert.CollectT) {
		assert.True(c, slices.ContainsFunc(s.paymentsSince(began), func(p payment) bool { return p.replayed && p.acknowledged.After(killed) }),
			"no retry found its transfer already posted")
	})
	s.payWitnesses()
}

// With no database there is no watermark either, so access cannot be confirmed for long.
func postgresDown(s *scene) {
	s.payWitnesses()
	s.Postgres.Kill()
	for _, r := range s.awaitReadsPastTheBound(time.Now()) {
		assert.Equal(s.t, "503 unavailable", r.outcome)
	}
	s.start(s.Postgres.Part)
}

// The one case for a stale balance: the caller's device is in a partition that
// keeps up, and the account is not.
func ledgerOutOfReachAndAPartitionBehind(s *scene) {
	ctx, ledger := s.t.Context(), s.Ledger()
	deviceIn := events.Partition(s.sponsor.DeviceID, s.partitions)
	behind := (deviceIn + 1) % s.partitions
	thaw := s.freeze(behind)

	reconnect := func() {
		_, err := ledger.Exec(context.Background(), `ALTER ROLE read_service CONNECTION LIMIT -1`)
		assert.NoError(s.t, err)
	}
	s.t.Cleanup(reconnect)
	drive.Must(ledger.Exec(ctx, `ALTER ROLE read_service CONNECTION LIMIT 0`))(s.t)
	s.awaitTrue(ledger, `SELECT count(pg_terminate_backend(pid)) = 0 FROM pg_stat_activity WHERE usename = 'read_service'`)
	s.payWitnesses()

	drive.Eventually(s.t, func(c *assert.CollectT) {
		old := s.read(s.witnesses[behind], 0).served
		require.NotNil(c, old)
		assert.True(c, old.Stale)
		assert.EqualValues(c, 100, old.LedgerBalance, "the second payment never reached Redis")

		current := s.read(s.witnesses[deviceIn], 0)
		require.True(c, current.from(fromProjection))
		assert.EqualValues(c, 200, current.served.LedgerBalance)
	})
	assert.Equal(s.t, "503 unavailable", s.read(s.witnesses[behind], s.witnesses[behind].Account().Version).outcome)
	thaw()
	reconnect()
}
