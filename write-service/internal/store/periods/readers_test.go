package periods_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// One commit ends a period and writes the audit record of that into the next. The query here has chosen its partitions of
// audit_records, and is then held up by a lock on a partition of another table, before it takes its snapshot.
func TestAQueryPlannedBeforeAPeriodWasMadeSeesWholeCommits(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), testbed.NewDatabase(t)
	owner, err := pgxpool.New(ctx, database.OwnerURL) // with no limit on waiting for a lock
	require.NoError(t, err)
	defer owner.Close()
	writer, err := postgres.Open(ctx, database.WriterURL, "test", 2)
	require.NoError(t, err)
	defer writer.Close()
	keeper := periods.Keeper{Pool: writer, Trail: audittrail.New([]byte("the audit key")), Log: slog.New(slog.DiscardHandler)}
	await := func(condition string) {
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			require.NoError(c, owner.QueryRow(ctx, `SELECT WHERE EXISTS (`+condition+`)`).Scan())
		}, time.Minute, 10*time.Millisecond)
	}

	_, err = keeper.EndNow(ctx, audit.BySystem("test")) // the first period needs the tables to itself
	require.NoError(t, err)
	_, err = owner.Exec(ctx, `CREATE TABLE gate (n integer) PARTITION BY LIST (n); CREATE TABLE gate_0 PARTITION OF gate DEFAULT`)
	require.NoError(t, err)
	gate, err := owner.Begin(ctx)
	require.NoError(t, err)
	defer func() { _ = gate.Rollback(ctx) }()
	_, err = gate.Exec(ctx, `LOCK TABLE gate_0`)
	require.NoError(t, err)

	var records, ended int
	read := make(chan error, 1)
	go func() {
		read <- owner.QueryRow(ctx, `SELECT (SELECT count(*) FROM audit_records WHERE action = 'period.end'),
			(SELECT count(*) FROM periods WHERE ended_at IS NOT NULL), (SELECT count(*) FROM gate)`).Scan(&records, &ended, nil)
	}()
	await(`SELECT FROM pg_locks WHERE relation = 'gate_0'::regclass AND NOT granted`)

	var endErr error
	opened := make(chan struct{})
	go func() {
		defer close(opened)
		_, endErr = keeper.EndNow(ctx, audit.BySystem("test"))
	}()
	await(`SELECT FROM periods WHERE number = 2`)
	select {
	case <-opened:
	case <-time.After(time.Second): // time enough for a keeper that does not wait
	}
	require.NoError(t, gate.Rollback(ctx))

	require.NoError(t, <-read)
	assert.Equal(t, ended, records, "the query saw part of a commit")
	<-opened
	require.NoError(t, endErr)
	await(`SELECT FROM periods WHERE number = 2 AND state = 'open'`)
}
