package migrations_test

import (
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/migrations"
)

func TestAMigrationThatWaitsForATableLetsTransfersPass(t *testing.T) {
	t.Parallel()
	ctx, db := t.Context(), testbed.NewDatabase(t)
	connect := func(url string) *pgx.Conn {
		conn, err := pgx.Connect(ctx, url)
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close(ctx) })
		return conn
	}
	report, service := connect(db.ReaderURL), connect(db.WriterURL)
	_, err := report.Exec(ctx, "BEGIN; SELECT FROM accounts")
	require.NoError(t, err)
	scripts := fstest.MapFS{
		"901_first.sql":  {Data: []byte("-- +goose Up\nCREATE TABLE notes ();")},
		"902_second.sql": {Data: []byte("-- +goose Up\nALTER TABLE accounts ADD note text;")},
	}
	var applied []string
	migrated := make(chan error, 1)
	go func() {
		var err error
		applied, err = migrations.UpWith(ctx, db.OwnerURL, scripts)
		migrated <- err
	}()

	require.Eventually(t, func() (waiting bool) {
		_ = service.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_locks WHERE relation = 'accounts'::regclass AND NOT granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`).Scan(&waiting)
		return waiting
	}, time.Minute, 10*time.Millisecond)
	expect(t, service, accepted, "SET lock_timeout = '30s'; SELECT FROM accounts FOR NO KEY UPDATE")
	assert.Empty(t, migrated, "the report still has the table")

	require.NoError(t, report.Close(ctx))
	require.NoError(t, <-migrated)
	assert.Equal(t, []string{"901_first.sql", "902_second.sql"}, applied)
}

func TestLatestIsTheLastOfAnUnbrokenRun(t *testing.T) {
	t.Parallel()
	scripts, err := os.ReadDir("sql")
	require.NoError(t, err)
	assert.EqualValues(t, len(scripts), migrations.Latest())
}
