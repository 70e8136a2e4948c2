package job

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/postgres"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const name = "settlement"

func setup(t *testing.T) Runner {
	t.Helper()
	t.Parallel()
	pool, err := postgres.Open(t.Context(), testbed.NewDatabase(t).WriterURL, "test", 8)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return Runner{Pool: pool, Lease: time.Hour, Log: slog.New(slog.DiscardHandler)}
}

func yearly(work func(context.Context, Run) error) Job {
	return Job{Name: name, Every: 366 * 24 * time.Hour, Work: work}
}

func TestOfManyWorkersOneRunsAJob(t *testing.T) {
	r := setup(t)
	var runs atomic.Int32
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			assert.NoError(t, r.runIfDue(t.Context(), yearly(func(context.Context, Run) error { runs.Add(1); return nil })))
		})
	}
	workers.Wait()

	assert.EqualValues(t, 1, runs.Load())
}

func TestAJobThatIsSwitchedOffIsNotClaimed(t *testing.T) {
	r := setup(t)
	for _, on := range []bool{false, true} {
		_, err := Switch(t.Context(), r.Pool, name, on)
		require.NoError(t, err)
		_, claimed, err := r.claim(t.Context(), yearly(nil))
		require.NoError(t, err)
		assert.Equal(t, on, claimed)
	}
}

func TestARunThatWasTakenOverStoresNothing(t *testing.T) {
	r := setup(t)
	r.Lease = 0 // so that each claim has run out by the next
	first, _, err := r.claim(t.Context(), yearly(nil))
	require.NoError(t, err)
	var second Run

	err = first.Commit(t.Context(), r.Pool, func(tx pgx.Tx) (err error) {
		if second, _, err = r.claim(t.Context(), yearly(nil)); err == nil {
			_, err = Switch(t.Context(), tx, "forget_addresses", false)
		}
		return err
	})

	require.ErrorIs(t, err, ErrTakenOver)
	other, err := Find(t.Context(), r.Pool, "forget_addresses")
	require.NoError(t, err)
	assert.True(t, other.Enabled)
	assert.NoError(t, second.Commit(t.Context(), r.Pool, func(pgx.Tx) error { return nil }))
}

func TestAFailureOrARequestMakesAJobDueAgain(t *testing.T) {
	r := setup(t)
	run := func(work func(context.Context, Run) error) State {
		_, err := Hasten(t.Context(), r.Pool, name)
		require.NoError(t, err)
		require.NoError(t, r.runIfDue(t.Context(), yearly(work)))
		state, err := Find(t.Context(), r.Pool, name)
		require.NoError(t, err)
		return state
	}

	failed := run(func(context.Context, Run) error { return errors.New("no statement") })
	assert.Equal(t, State{Name: name, Enabled: true, DueAt: failed.DueAt, Failures: 1, LastError: "no statement"}, failed)
	assert.True(t, failed.DueAt.Before(time.Now().Add(time.Second)))

	hastened := run(func(ctx context.Context, _ Run) error { _, err := Hasten(ctx, r.Pool, name); return err })
	assert.Zero(t, hastened.Failures)
	assert.True(t, hastened.DueAt.Before(hastened.LastSuccessAt))
}
