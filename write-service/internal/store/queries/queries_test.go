package queries_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func open(t *testing.T, url string) *pgxpool.Pool {
	t.Helper()
	pool, err := postgres.Open(t.Context(), url, "test", 1)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

func TestAMissingRowIsAProblemOnlyWhereOneWasExpected(t *testing.T) {
	pool := open(t, testbed.NewDatabase(t).WriterURL)

	_, err := queries.Expecting("job", pool).GetJob(t.Context(), "none")
	assert.Equal(t, problem.Missing("job"), err)
	_, err = queries.On(pool).GetJob(t.Context(), "none")
	assert.Equal(t, pgx.ErrNoRows, err)
}

func TestOnlyAFailureOfTheServerMakesTheBankUnavailable(t *testing.T) {
	for url, unavailable := range map[string]bool{
		"postgres://nobody@" + testbed.FreeAddress(t) + "/none": true,
		testbed.NewDatabase(t).ReaderURL:                        false, // it has no grant on jobs
	} {
		q := queries.Expecting("job", open(t, url))
		_, oneErr := q.GetJob(t.Context(), "seal")
		_, manyErr := q.ListJobs(t.Context())
		for _, err := range []error{oneErr, manyErr, q.MakeJobDue(t.Context(), "seal")} {
			require.Error(t, err)
			assert.Equal(t, unavailable, problem.IsUnavailable(err), err)
		}
	}
}

func TestAQueryIsNotedForTheStandbyBarrier(t *testing.T) {
	ctx, used := postgres.TrackUse(t.Context())

	_, err := queries.On(open(t, testbed.NewDatabase(t).WriterURL)).ListJobs(ctx)

	require.NoError(t, err)
	assert.True(t, used.Load())
}

func TestTimesAreInUTCAndNullIsTheZeroTime(t *testing.T) {
	job, err := queries.On(open(t, testbed.NewDatabase(t).WriterURL)).GetJob(t.Context(), "seal")

	require.NoError(t, err)
	assert.Same(t, time.UTC, job.DueAt.Location())
	assert.WithinDuration(t, time.Now(), job.DueAt, time.Hour)
	assert.Zero(t, job.LastSuccessAt)
}
