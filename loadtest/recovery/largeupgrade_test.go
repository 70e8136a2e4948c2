//go:build long

package recovery

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// This runs in `make test-upgrade` alone, since its name does not start with TestLong.
func TestALargeLedgerIsUpgradedWhileItServes(t *testing.T) {
	ctx, size := t.Context(), drive.Must(strconv.Atoi(cmp.Or(os.Getenv("TRANSFERS"), "5000000")))(t)
	s := scene{drive.On(t, testbed.NewBankOf(t, buildPrevious(t))), t}
	db, programs := s.Ledger(), testbed.Programs(t)
	value := func(query string) (text string) {
		require.NoError(t, db.QueryRow(ctx, `SELECT (`+query+`)::text`).Scan(&text), query)
		return text
	}
	timed := func(what string, work func()) {
		began := time.Now()
		work()
		t.Logf("%s: %s", what, time.Since(began).Round(100*time.Millisecond))
	}

	// Rows that SQL has made have no true audit hashes, so they are not sealed, and so not verified.
	drive.Must(db.Exec(ctx, `UPDATE jobs SET enabled = false WHERE name = 'seal'`))(t)
	customers := s.NewCustomers(sandboxclient.NewCustomers{Balance: 1_000_000_000, Count: new(100)})
	shop := customers[0]
	timed("Writing "+strconv.Itoa(size)+" transfers", func() {
		var writing errgroup.Group
		for half := range slices.Chunk(customers, 50) { // the first of each is paid by the others
			var accounts []string
			for _, c := range half {
				accounts = append(accounts, c.AccountID)
			}
			conn := s.Ledger()
			drive.Must(conn.Exec(ctx, `SET session_replication_role = replica; SET synchronous_commit = off; SET work_mem = '256MB'; SET jit = off`))(t)
			writing.Go(func() error { return drive.GrowHistory(ctx, conn, accounts[0], accounts[1:], size/2) })
		}
		require.NoError(t, writing.Wait())
	})
	t.Log("The database takes", value(`pg_size_pretty(pg_database_size(current_database()))`))
	files := value(`SELECT array_agg(pg_relation_filenode(name::regclass)) FROM unnest('{transfers, ledger_transactions, ledger_entries, audit_events}'::text[]) name`)
	newestKey := value(`SELECT idempotency_key FROM transfers
		WHERE caller_id = (SELECT owner_id FROM accounts WHERE number = '` + customers[1].AccountNumber + `') AND rail <> 'adjustment' ORDER BY created_at DESC LIMIT 1`)
	keyIsTaken := func() {
		assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(customers[1].Send(newestKey, customers[1].Request(shop.Destination(), 1))))
	}

	front := s.newBalancer()
	load := s.startTrafficAt(250*time.Millisecond, front.route)
	load.awaitMore(100)
	s.ProgramsDir = programs
	timed("migrate", func() {
		said, err := s.Command(ctx, sandbox.WriteProgram, "migrate", "--owner-database-url", s.OwnerURL()).CombinedOutput()
		require.NoError(t, err, "%s", said)
	})
	t.Log("Scripts that took over a second:", value(`SELECT coalesce(string_agg(version_id || ': ' || round(seconds, 1) || ' s', ', ' ORDER BY version_id), 'none')
		FROM (SELECT version_id, extract(epoch FROM tstamp - lag(tstamp) OVER (ORDER BY id)) AS seconds FROM goose_db_version) v WHERE version_id > 21 AND seconds > 1`))
	keyIsTaken()
	timed("From the first restart until the job has prepared the first period", func() {
		load.restartInTurn(front)
		for value(`SELECT last_success_at IS NULL FROM jobs WHERE name = 'periods'`) == "true" {
			keyIsTaken()
			require.Empty(t, value(`SELECT last_error FROM jobs WHERE name = 'periods'`))
			time.Sleep(time.Second)
		}
	})
	timed("end-period", s.EndPeriod)
	load.awaitMore(100)

	assert.Empty(t, load.finish(), "no request was refused or broken")
	t.Log(len(load.payments), "payments were made meanwhile")
	keyIsTaken()
	for _, p := range load.payments[:100] {
		load.requireReplayed(p)
	}
	assert.Equal(t, value(`SELECT count(*) FROM transfers`), value(`SELECT count(*) FROM transfer_keys`))
	assert.Equal(t, "true", value(`SELECT '`+files+`'::oid[] <@ array_agg(relfilenode) FROM pg_class WHERE relispartition`), "no table was rewritten")
}
