package verify_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) newest() int64 { return value[int64](s, `SELECT max(number) FROM checkpoints`) }

func (s scene) sealingFails(because string) {
	s.t.Helper()
	s.await(`WITH hastened AS (UPDATE jobs SET due_at = now() WHERE name = 'seal') SELECT last_error LIKE '%` + because + `%' FROM jobs WHERE name = 'seal'`)
}

func TestTheNewestCheckpointsCannotGoWithTheirRows(t *testing.T) {
	s := copied(t)
	cut := value[int64](s, `SELECT min(number) FROM checkpoints, ledger_entries WHERE `+ofLast+` AND (statement::json ->> 'to')::xid8 > written_by`)
	newest := s.newest()
	s.tamper(eraseLast + fmt.Sprintf(`DELETE FROM checkpoints WHERE number >= %d`, cut))

	printed, ok := s.verify("--checkpoints-dir=")
	require.True(t, ok, "the database alone shows nothing: %s", printed)
	assert.Contains(t, printed, "would go unseen")
	name := fmt.Sprint("seals: checkpoint ", cut)
	s.finds(name+`: the database lacks it`, name+`: ledger_entries: \d+ rows were sealed, and there are now`)

	// A worker does not seal over the loss, until someone takes the copies away.
	served, _ := s.served()
	s.sealingFails(fmt.Sprint("the database lacks checkpoint ", cut))
	assert.False(t, served.when(served.request(), done).Ok)
	assert.Equal(t, cut-1, s.newest())
	for number := cut; number <= newest; number++ {
		require.NoError(t, os.Remove(s.copyOf(number)))
	}
	s.seal()
	s.isSound()
}

func TestADamagedCheckpointIsNamedAndItsRowsAreStillChecked(t *testing.T) {
	s := copied(t)
	s.tamper(`
		UPDATE checkpoints SET statement = replace(statement, '"rows":', '"rows":1') WHERE number = 1;
		DELETE FROM audit_records WHERE action = 'operator.add';
		INSERT INTO checkpoints SELECT 9000000000000000000, statement, signature FROM checkpoints WHERE number = 2`)
	require.NoError(t, os.Remove(s.copyOf(2)))
	require.NoError(t, os.WriteFile(s.copyOf(3), []byte("{"), 0o600))
	s.finds(
		`seals: checkpoint 1: the one in the database has been changed, or was signed with another key`,
		`seals: checkpoint 1: audit_events: \d+ rows were sealed`,
		`seals: checkpoint 2: the folder has no copy of it`,
		`seals: checkpoint 3: its copy in the folder has been changed`,
		`seals: checkpoint 9000000000000000000: the one in the database was signed as number 2`,
		`seals: checkpoint 9000000000000000000: nothing is left of checkpoints \d+ to 8999999999999999999`,
	)
}

func TestACommitThatComesLateIsSealedAndCopiesAreMadeUp(t *testing.T) {
	s := copied(t)
	newest := s.newest()
	require.NoError(t, os.Remove(s.copyOf(newest))) // as if its worker had died in between
	served, _ := s.served()
	s.seal()

	late := drive.Must(pgx.ConnectConfig(t.Context(), s.db.Config()))(t)
	defer late.Close(t.Context())
	drive.Must(late.Exec(t.Context(), `BEGIN; SET LOCAL session_replication_role = replica;`+withUUIDs(payments(1, 1))))(t)
	served.request() // which is audited, in a later transaction that commits first
	asked := value[string](s, `SELECT now()::text`)
	s.await(`WITH hastened AS (UPDATE jobs SET due_at = now() WHERE name = 'seal')
		SELECT last_success_at > '` + asked + `' AND lease_until IS NULL FROM jobs WHERE name = 'seal'`)
	drive.Must(late.Exec(t.Context(), `COMMIT`))(t)

	s.seal()
	s.isSound()
	assert.FileExists(t, s.copyOf(newest))
	assert.Equal(t, value[int64](s, `SELECT count(*) FROM ledger_entries`),
		value[int64](s, `SELECT sum((statement::json -> 'tables' -> 1 ->> 'rows')::bigint) FROM checkpoints`))
}

// payments is SQL for sound transfers of one won from Ann to Bob, and as many new accounts.
func payments(batch, count int) string {
	return fmt.Sprintf(`
		CREATE TEMP TABLE new ON COMMIT DROP AS SELECT n, gen_random_uuid() AS id FROM generate_series(1, %[2]d) n;
		INSERT INTO accounts (id, number) SELECT id, id FROM new;
		INSERT INTO transfers (id, caller_id, source_account_id, amount, source_version, created_at, updated_at, destination_account_id, transaction_id,
				idempotency_key, request_hash, destination_bank_code, destination_account_number, currency, memo, rail, status, steps)
			SELECT new.id, caller_id, source_account_id, 1, 1, now(), now(), destination_account_id, new.id,
				'%[1]d ' || n, '', destination_bank_code, destination_account_number, currency, '', rail, status, steps FROM new, transfers t WHERE t.id = $first;
		INSERT INTO ledger_transactions (id, transfer_id, effective_at, kind, currency) SELECT id, id, now(), 'payment', 'KRW' FROM new;
		INSERT INTO ledger_entries
			SELECT a.id, new.id, last_sequence_no + n, 1, ledger_balance + CASE a.id WHEN $ann THEN -n ELSE n END, now(), CASE a.id WHEN $ann THEN 'debit' ELSE 'credit' END
			FROM new, accounts a WHERE a.id IN ($ann, $bob);
		UPDATE accounts SET last_sequence_no = last_sequence_no + %[2]d, ledger_balance = ledger_balance + CASE id WHEN $ann THEN -%[2]d ELSE %[2]d END
		WHERE id IN ($ann, $bob);`, batch, count)
}

func TestABacklogIsSealedInPiecesAndEveryPageIsChecked(t *testing.T) {
	s := copied(t)
	for batch := range 6 {
		s.tamper(payments(batch, 500))
	}
	s.await(`SELECT pg_snapshot_xmin(pg_current_snapshot()) > max(written_by) FROM ledger_entries`) // or another test's commit could split it
	served, _ := s.served()
	served.request()
	s.seal()
	assert.Equal(t, []int64{5000, 1000}, value[[]int64](s, `
		SELECT array_agg(entries ORDER BY number) FROM checkpoints, CAST(statement::json -> 'tables' -> 1 ->> 'rows' AS bigint) entries WHERE entries > 100`))

	v := served.when(served.request(), done)
	assert.True(t, v.Ok, v.Findings)
	checked := []int64{v.Checked.Transactions, v.Checked.Transfers, v.Checked.Entries, v.Checked.Accounts}
	assert.Equal(t, value[[]int64](s, `SELECT ARRAY[(SELECT count(*) FROM ledger_transactions), (SELECT count(*) FROM transfers),
		(SELECT count(*) FROM ledger_entries), (SELECT count(*) FROM accounts)]`), checked)
}

func TestSealingThatCannotReachRowsSaysSo(t *testing.T) {
	s := copied(t)
	// Rows from a server that had made more commits, as a logical restore leaves them.
	s.tamper(`UPDATE audit_records SET written_by = '9000000000', occurred_at = now() - interval '2 hours' WHERE object_id = $last;
		DELETE FROM audit_records WHERE written_by >= (SELECT max((statement::json ->> 'to')::xid8) FROM checkpoints) AND object_id <> $last`)
	s.finds(`seals: audit_events: rows with written_by \d+ or more have waited over an hour for a seal`)
	s.served()
	s.sealingFails("rows have waited over 5 minutes")
}
