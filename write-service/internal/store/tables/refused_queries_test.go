package tables

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// A partial index is used only while the query repeats its condition.
func TestRefusedCreditsAreReadInOrderFromTheirIndex(t *testing.T) {
	ctx := t.Context()
	conn, err := pgx.Connect(ctx, testbed.NewDatabase(t).WriterURL)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.PgConn().Exec(ctx, `SET enable_seqscan = off; SET enable_bitmapscan = off; SET plan_cache_mode = force_generic_plan;
		PREPARE refused AS `+Transfers.Select+refusedCredits.page()).ReadAll()
	require.NoError(t, err)

	rows, _ := conn.Query(ctx, `EXPLAIN EXECUTE refused('1', now(), gen_random_uuid(), 50)`)
	plan, err := pgx.CollectRows(rows, pgx.RowTo[string])

	require.NoError(t, err)
	assert.Contains(t, strings.Join(plan, "\n"), "Index Scan Backward using refused_credits")
}
