package recovery

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// Each snapshot is less than a second older than what it loses, and only one witness has heard of that.
func TestALedgerThatGoesBackIsNoticed(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	withFlags(s.WriteService, "--keep-mode-after-promotion")
	withFlags(s.ReadService, "--freshness-bound", "1m") // so that no wrong balance is saved by its age
	kill(s.WriteService)
	s.ReadService.Stop()
	s.start(s.WriteService, s.ReadService)
	s.sealAll()
	s.stopSealing()

	s.step("a crash closes nothing and empties nothing, with or without Kafka and Redis", func(s scene) {
		payer, payee, epoch := s.NewCustomer(1000), s.NewCustomer(0), s.epoch()
		other := s.NewCustomer(0)
		s.awaitProjected(payee, 0)
		untouched := payee.Account().Version
		s.awaitInRedis(payee, untouched)
		kill(s.Postgres.Part)
		s.start(s.Postgres.Part)
		s.await("201", func() string { return send(payer, other.Destination()) })
		s.awaitInRedis(payer, drive.Column[int64](s.Bank, `SELECT version FROM accounts WHERE number = $1`, payer.AccountNumber)[0])
		assert.Equal(s.t, untouched, s.versionInRedis(payee))

		s.Broker.Pause()
		s.Redis.Pause()
		kill(s.WriteService, s.Postgres.Part)
		s.start(s.Postgres.Part, s.WriteService)
		payer.Pay(payee, 10)
		s.Broker.Resume()
		s.Redis.Resume()
		s.awaitEmptyOutbox()
		assert.Equal(s.t, epoch, s.epoch())
	})

	s.step("by a write service that kept running", func(s scene) {
		payer, payee, epoch := s.NewCustomer(1000), s.NewCustomer(0), s.epoch()
		s.Broker.Stop()
		restore := s.snapshot()
		payer.Pay(payee, 500)
		restore()
		s.requireClosed(payer, payee, epoch, "this process")
		s.start(s.Broker)
		s.reopen()
		s.awaitProjected(payer, 1000)
	})

	s.step("and by a cursor of the feed", scene.aLostCommitIsNotPassedOver)

	s.step("by Kafka, when the read service starts first", func(s scene) {
		payer, payee, epoch := s.NewCustomer(1000), s.NewCustomer(0), s.epoch()
		s.awaitCaughtUp(payer, 1000)
		restore := s.snapshot()
		s.awaitInRedis(payer, payer.Pay(payee, 500).SourceVersion)
		kill(s.WriteService)
		s.ReadService.Stop()
		restore()

		s.start(s.ReadService)
		s.await("ledger", func() string { return s.sourceOf(payer, 1000) })
		s.start(s.WriteService)
		s.requireClosed(payer, payee, epoch, "Kafka")
		s.reopen()
		s.awaitProjected(payer, 1000)
	})

	s.step("by Kafka, as soon as it is back", func(s scene) {
		payer, payee, epoch := s.NewCustomer(1000), s.NewCustomer(0), s.epoch()
		s.awaitCaughtUp(payer, 1000)
		restore := s.snapshot()
		s.awaitInRedis(payer, payer.Pay(payee, 500).SourceVersion)
		kill(s.WriteService)
		s.Broker.Stop()
		restore()

		s.start(s.WriteService)
		for range 5 { // which takes the ledger further than it had been
			payer.Pay(payee, 1)
		}
		s.await("ledger", func() string { return s.sourceOf(payer, 995) })
		s.start(s.Broker)
		s.await("verify", func() string { return drive.Column[string](s.Bank, `SELECT mode FROM mode_in_force`)[0] })
		s.requireClosed(payer, payee, epoch, "Kafka")
		s.reopen()
		s.awaitProjected(payer, 995)
	})

	s.step("by Redis, of a balance that only a read had put there", func(s scene) {
		payer, payee := s.NewCustomer(1000), s.NewCustomer(0)
		s.awaitEmptyOutbox()
		s.awaitCaughtUp(payer, 1000)
		s.Broker.Stop()
		restore := s.snapshot()
		lost := payer.Pay(payee, 500).SourceVersion
		payer.Balance(lost)
		s.awaitInRedis(payer, lost)
		kill(s.WriteService)
		s.ReadService.Stop()
		restore()

		s.start(s.Broker, s.WriteService, s.ReadService)
		s.awaitProjected(payer, 1000)
		assert.Regexp(s.t, `wonjang_projection_generations_total{cause="ledger_went_back"} [1-9]`, drive.Metrics(s.t, s.Addresses.ReadMetrics))
	})

	s.step("by the checkpoints' folder, and sealing goes on once the loss is on record", func(s scene) {
		payer, payee, epoch := s.NewCustomer(1000), s.NewCustomer(0), s.epoch()
		s.Broker.Stop()
		restore := s.snapshot()
		payer.Pay(payee, 500)
		s.sealAll()
		kill(s.WriteService)
		restore()

		s.start(s.WriteService)
		s.requireClosed(payer, payee, epoch, "checkpoint")
		epoch = s.epoch()
		kill(s.WriteService)
		s.start(s.WriteService)
		assert.Equal(s.t, epoch, s.epoch(), "the same loss closes the bank once")
		require.False(s.t, s.verify().Ok)

		assert.Contains(s.t, s.mustRun("accept-lost-checkpoints", "--incident", "INC-7"), "Sealing goes on")
		s.sealAll()
		found := s.verify()
		require.True(s.t, found.Ok, "%+v", found.Findings)
		assert.Contains(s.t, fmt.Sprint(found.Notes), "INC-7")
		assert.Regexp(s.t, `(?s)Note: checkpoints? \d+.* lost.*INC-7.*OK: no findings`, s.mustRun("verify"))
		archive := filepath.Join(s.t.TempDir(), "archive.jsonl")
		s.mustRun("export", "--out", archive)
		assert.Contains(s.t, string(drive.Must(os.ReadFile(archive))(s.t)), "INC-7")

		said, err := s.writeService("accept-lost-checkpoints", "--incident", "INC-8")
		require.Error(s.t, err)
		assert.Contains(s.t, said, "lacks none")
		require.NoError(s.t, os.RemoveAll(filepath.Join(s.Dir, "checkpoints", "lost")))
		said, err = s.writeService("verify")
		require.Error(s.t, err)
		assert.Contains(s.t, said, "its copy is gone")
	})
}

func TestALedgerThatMovesIsClosedAndGoesOnSealing(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	withFlags(s.WriteService, "--keep-mode-after-promotion")
	payer, payee := s.NewCustomer(99_010), s.NewCustomer(0)
	// A ledger that has lived has made more commits than the server that it moves to.
	require.NoError(t, s.Postgres.Exec(t.Context(), "postgres", `DO $$ BEGIN FOR n IN 1..20000 LOOP
		SET LOCAL synchronous_commit = off; PERFORM pg_current_xact_id(); COMMIT; END LOOP; END $$`))
	s.sealAll()
	s.stopSealing()
	archives := []string{filepath.Join(t.TempDir(), "before.jsonl"), filepath.Join(t.TempDir(), "after.jsonl")}
	s.mustRun("export", "--out", archives[0])
	next := drive.Column[string](s.Bank, `SELECT (max(number) + 1)::text FROM checkpoints`)[0]
	payer.Pay(payee, 10) // which the dump has, with no seal
	dump, epoch := testbed.Dump(t, s.OwnerURL()), s.epoch()
	_, dumped := s.Feed(nil, 1000)
	s.awaitCaughtUp(payer, 99_000)
	s.awaitInRedis(payer, payer.Pay(payee, 50_000).SourceVersion)
	_, lost := s.Feed(dumped, 1000)

	kill(s.WriteService)
	s.ReadService.Stop()
	s.Broker.Stop() // so that nothing but the move itself can close the bank
	require.NoError(t, s.ReplacePostgres(t.Context()))
	testbed.Restore(t, dump, s.OwnerURL())
	assert.Contains(t, s.mustRun("verify"), "OK: no findings.", "a restored backup can be verified as it is")
	s.start(s.ReadService)
	assert.Equal(t, notYet, s.readBalance(payer))
	s.start(s.WriteService)
	s.requireClosed(payer, payee, epoch, "copied")

	s.start(s.Broker)
	s.requireSound()
	s.reopen()
	s.awaitProjected(payer, 99_000)
	paid := payer.Pay(payee, 7)
	assert.Equal(t, "409 cursor_lost", s.tryFeed(lost))
	fed, _ := s.Feed(dumped, 1000)
	require.Len(t, fed, 1)
	assert.Equal(t, paid.TransferID, fed[0].TransferID)
	s.sealAll()
	s.requireSound()
	assert.Equal(t, drive.Column[int64](s.Bank, `SELECT count(*) FROM ledger_entries`),
		drive.Column[int64](s.Bank, `SELECT sum((statement::json -> 'tables' -> 1 ->> 'rows')::bigint) FROM checkpoints`))
	s.mustRun("export", "--first", next, "--out", archives[1])
	s.mustRun("check-archive", "--public-key", filepath.Join(s.Dir, "keys", "seal-public.pem"), archives[0], archives[1])

	s.step("and so is one that is restored over itself, under services that are running", func(s scene) {
		s.stopSealing()
		dump, epoch := testbed.Dump(s.t, s.OwnerURL()), s.epoch()
		testbed.Restore(s.t, dump, s.OwnerURL())
		s.requireClosed(payer, payee, epoch, "copied")
		s.sealAll()
		s.requireSound()
	})
}

func TestAMessageThatKafkaLosesIsNotBelievedAway(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	payer, payee := s.NewCustomer(1000), s.NewCustomer(0)
	s.awaitEmptyOutbox()
	s.awaitCaughtUp(payer, 1000)

	// The broker goes back to where the projector is, so its position shows nothing.
	s.ReadService.Stop()
	s.WriteService.Stop()
	s.Broker.Stop()
	putBack := s.copyOf("kafka")
	s.start(s.Broker)
	relay := drive.Must(s.AddService(t.Context(), "write-service", "--roles", "api,relay"))(t)
	payer.WritingTo(relay.Address).Pay(payee, 500)
	paidBy := drive.Column[time.Time](s.Bank, `SELECT now()`)[0]
	s.awaitEmptyOutbox()
	relay.Stop()
	s.Broker.Stop()
	putBack()

	s.start(s.Broker, s.WriteService, s.ReadService)
	// A read before the next watermark would go to the ledger, and mend the record.
	s.await("true", func() string { return fmt.Sprint(s.inRedis(payer, "watermark") > paidBy.UnixMicro()) })
	s.awaitProjected(payer, 500)
	assert.Regexp(t, `wonjang_projection_generations_total{cause="lost_message"} [1-9]`, drive.Metrics(t, s.Addresses.ReadMetrics))
}
