package migrations_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/migrations"
)

func TestANameHasOneKeyHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	db := setup(t)
	for name, want := range map[string]string{
		"김 민준": "김민준", "\u1100\u1175\u11b7\u3000민\u200b준\u00a0": "김민준", "ＫＩＭ Min-Jun": "kimminjun", "Nguyễn Đức O’Neil, Jr.": "nguyenduconeiljr",
		"ӨЛЗИЙ Ёлка": "өлзииелка", "ΟΔΥΣΣΈΑς": "οδυσσεασ", "ｶﾞｸ・山田": "ガク山田", " - ": "", strings.Repeat("㈜", 100): strings.Repeat("(주)", 66) + "(주",
	} {
		var key string
		require.NoError(t, db.writer.QueryRow(t.Context(), `SELECT name_key($1)`, name).Scan(&key))
		assert.Equal(t, want, key, name)
	}
}

func TestIndexingCustomersStopsNoTransferAndSurvivesBeingCutShort(t *testing.T) {
	t.Parallel()
	ctx, db, earlier := t.Context(), testbed.NewEmptyDatabase(t), fstest.MapFS{}
	scripts, err := os.ReadDir("sql")
	require.NoError(t, err)
	for _, script := range scripts[:37] {
		text, err := os.ReadFile("sql/" + script.Name())
		require.NoError(t, err)
		earlier[script.Name()] = &fstest.MapFile{Data: text}
	}
	_, err = migrations.UpWith(ctx, db.OwnerURL, earlier)
	require.NoError(t, err)
	connect := func() *pgx.Conn {
		conn, err := pgx.Connect(ctx, db.OwnerURL)
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close(ctx) })
		return conn
	}
	const write = "UPDATE customers SET used_amount = 0"
	slow, other := connect(), connect()
	_, err = slow.Exec(ctx, "BEGIN; "+write)
	require.NoError(t, err)
	migrated := make(chan error, 1)
	go func() {
		_, err := migrations.Up(ctx, db.OwnerURL)
		migrated <- err
	}()

	var builder int
	require.Eventually(t, func() bool {
		return other.QueryRow(ctx, `SELECT pid FROM pg_stat_progress_create_index WHERE datname = current_database() AND phase LIKE 'waiting%'`).Scan(&builder) == nil
	}, time.Minute, 10*time.Millisecond)
	expect(t, other, accepted, "SET lock_timeout = '30s'; "+write)
	_, err = other.Exec(ctx, "SELECT pg_cancel_backend($1)", builder)
	require.NoError(t, err)
	require.Error(t, <-migrated)

	require.NoError(t, slow.Close(ctx))
	_, err = migrations.Up(ctx, db.OwnerURL)
	require.NoError(t, err)
	var valid int
	require.NoError(t, other.QueryRow(ctx, `SELECT count(*) FROM pg_index WHERE indisvalid AND indexrelid::regclass::text IN ('customers_by_external_id', 'customers_by_name')`).Scan(&valid))
	assert.Equal(t, 2, valid)
}
