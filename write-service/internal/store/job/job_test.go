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
		_, err := SetEnabled(t.Context(), r.Pool, name, on)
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
			_, err = SetEnabled(t.Context(), tx, "forget_addresses", false)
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
		_, err := MakeDue(t.Context(), r.Pool, name)
		require.NoError(t, err)
		require.NoError(t, r.runIfDue(t.Context(), yearly(work)))
		state, err := Find(t.Context(), r.Pool, name)
		require.NoError(t, err)
		return state
	}

	failed := run(func(context.Context, Run) error { return errors.New("no statement") })
	assert.Equal(t, State{Name: name, Enabled: true, DueAt: failed.DueAt, Failures: 1, LastError: "no statement"}, failed)
	assert.True(t, failed.DueAt.Before(time.Now().Add(time.Second)))

	requested := run(func(ctx context.Context, _ Run) error { _, err := MakeDue(ctx, r.Pool, name); return err })
	assert.Zero(t, requested.Failures)
	assert.True(t, requested.DueAt.Before(requested.LastSuccessAt))
}

func TestAJobThatIsOffRunsOnceWhenAsked(t *testing.T) {
	r := setup(t)
	ctx := t.Context()
	_, err := SetEnabled(ctx, r.Pool, name, false)
	require.NoError(t, err)
	request := func() {
		state, err := RequestRun(ctx, r.Pool, name)
		require.NoError(t, err)
		assert.True(t, state.RunsOnce)
	}
	// runsOf has eight workers race for a job that is always due, and counts its runs.
	runsOf := func(work func() error) int32 {
		var runs atomic.Int32
		var workers sync.WaitGroup
		_, err := MakeDue(ctx, r.Pool, name)
		require.NoError(t, err)
		for range 8 {
			workers.Go(func() {
				assert.NoError(t, r.runIfDue(ctx, Job{Name: name, Every: time.Microsecond, Work: func(context.Context, Run) error { runs.Add(1); return work() }}))
			})
		}
		workers.Wait()
		return runs.Load()
	}
	succeed := func() error { return nil }

	request()
	request()
	assert.EqualValues(t, 1, runsOf(succeed))
	assert.Zero(t, runsOf(succeed))

	request()
	assert.EqualValues(t, 1, runsOf(func() error { return errors.New("no statement") }))
	assert.Zero(t, runsOf(succeed), "a failure is not tried again")

	request()
	require.NoError(t, r.runIfDue(ctx, yearly(func(context.Context, Run) error { request(); return nil })))
	assert.EqualValues(t, 1, runsOf(succeed), "a request during a run is kept")

	request()
	_, err = SetEnabled(ctx, r.Pool, name, false)
	require.NoError(t, err)
	assert.Zero(t, runsOf(succeed), "switching it off again drops the request")
}
