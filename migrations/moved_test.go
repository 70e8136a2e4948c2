package migrations_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/migrations"
)

const addRecord = `INSERT INTO audit_events (object_id, id, occurred_at, actor_type, actor_token, action, object_type, decision, reason_code, correlation_id, details, integrity_hash)
	VALUES (gen_random_uuid(), gen_random_uuid(), now(), 'system', '', 'new', 'cus', 'allowed', '', '', 'null', '');`

func run(t *testing.T, conn *pgx.Conn, sql string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), sql)
	require.NoError(t, err, sql)
}

func answer(t *testing.T, conn *pgx.Conn, sql string) (text string) {
	t.Helper()
	require.NoError(t, conn.QueryRow(t.Context(), `SELECT (`+sql+`)::text`).Scan(&text), sql)
	return text
}

const modeNow = `SELECT mode FROM mode_in_force`

// checkMoved holds a ledger that has just arrived, with rows from a server that was far ahead.
func checkMoved(t *testing.T, urls testbed.Database) {
	t.Helper()
	writer := connect(t, urls.WriterURL)
	assert.Equal(t, "verify", answer(t, connect(t, urls.ReaderURL), modeNow))
	run(t, writer, addRecord)
	run(t, writer, transaction("second", "KRW")+
		book("second", []entry{{"bank", 2, -5, -105}, {"ann", 2, 5, 105}}, state{"bank", 2, -105}, state{"ann", 2, 105}))
	assert.Equal(t, "true", answer(t, writer, `SELECT written_by > '9000000000' FROM audit_events WHERE action = 'new'`))
	assert.Equal(t, "true", answer(t, writer, `SELECT min(written_by) > (SELECT max(written_by) FROM audit_events) FROM ledger_entries WHERE sequence_no = 2`))
	assert.Equal(t, "verify", answer(t, writer, modeNow), "writing does not open it")
}

const comeFromFarAhead = `SET LOCAL session_replication_role = replica;
	UPDATE audit_records SET written_by = '9000000000'; UPDATE ledger_transactions SET written_by = '9000000000'; UPDATE ledger_entries SET written_by = '9000000000'`

func TestADumpOfAnOlderSchemaIsKnownForOneWhenItIsMigrated(t *testing.T) {
	t.Parallel()
	older := fstest.MapFS{}
	names, err := fs.Glob(os.DirFS("sql"), "*.sql")
	require.NoError(t, err)
	for _, name := range names[:20] {
		text, err := os.ReadFile("sql/" + name)
		require.NoError(t, err)
		older[name] = &fstest.MapFile{Data: text}
	}
	original, restored := testbed.NewEmptyDatabase(t), testbed.NewEmptyDatabase(t)
	_, err = migrations.UpWith(t.Context(), original.OwnerURL, older)
	require.NoError(t, err)
	owner := connect(t, original.OwnerURL)
	run(t, owner, fixture+transaction("first", "KRW")+
		book("first", []entry{{"bank", 1, -100, -100}, {"ann", 1, 100, 100}}, state{"bank", 1, -100}, state{"ann", 1, 100}))
	dump := testbed.Dump(t, original.OwnerURL)
	run(t, owner, `VACUUM (FULL, FREEZE)`)
	_, err = migrations.Up(t.Context(), original.OwnerURL)
	require.NoError(t, err)
	assert.Equal(t, "normal", answer(t, owner, modeNow), "the original has not moved")

	// The same cluster's transaction ids are higher, and another's may be lower.
	testbed.Restore(t, dump, restored.OwnerURL)
	_, err = migrations.Up(t.Context(), restored.OwnerURL)
	require.NoError(t, err)
	run(t, connect(t, restored.OwnerURL), comeFromFarAhead)
	checkMoved(t, restored)
}

func TestALedgerKnowsWhenItHasMoved(t *testing.T) {
	t.Parallel()
	db := setup(t)
	run(t, db.owner, `VACUUM (FULL, FREEZE)`)
	assert.Equal(t, "normal", answer(t, db.reader, modeNow), "vacuum moves nothing")
	run(t, db.owner, comeFromFarAhead)

	t.Run("by a dump, twice over", func(t *testing.T) {
		first, second := testbed.NewEmptyDatabase(t), testbed.NewEmptyDatabase(t)
		testbed.Restore(t, testbed.Dump(t, db.owner.Config().ConnString()), first.OwnerURL)
		checkMoved(t, first)
		testbed.Restore(t, testbed.Dump(t, first.OwnerURL), second.OwnerURL)
		writer := connect(t, second.WriterURL)
		run(t, writer, addRecord)
		assert.Equal(t, "true", answer(t, writer, `SELECT max(written_by) > (SELECT max(written_by) FROM ledger_entries) FROM audit_events`))
	})

	t.Run("by its rows being loaded into the same tables", func(t *testing.T) {
		run(t, db.owner, `CREATE TEMP TABLE kept AS TABLE ledger_home; TRUNCATE ledger_home; INSERT INTO ledger_home TABLE kept`)
		checkMoved(t, testbed.Database{WriterURL: db.writer.Config().ConnString(), ReaderURL: db.reader.Config().ConnString()})
	})
}

func TestTheWriterCannotChooseItsCommitsNumber(t *testing.T) {
	t.Parallel()
	db := setup(t)
	expect(t, db.writer, denied, `UPDATE ledger_home SET commit_offset = 5`)
	expect(t, db.reader, denied, `SELECT settle_in()`)
	expect(t, db.writer, "must be new", `SELECT set_config('wonjang.commit_number', written_by::text, true) FROM ledger_transactions;`+
		book("first", []entry{{"bank", 2, -5, -105}, {"ann", 2, 5, 105}}, state{"bank", 2, -105}, state{"ann", 2, 105}))
}
