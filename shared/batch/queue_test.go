package batch_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/batch"
)

// doubler takes a second over each batch, and records the batches.
func doubler(t *testing.T, limits batch.Limits) (*batch.Queue[int, int], *[][]int) {
	var batches [][]int
	queue := batch.NewQueue(limits, func(calls []*batch.Call[int, int]) {
		time.Sleep(time.Second)
		var ins []int
		for _, call := range calls {
			ins = append(ins, call.In)
		}
		batches = append(batches, ins)
		for _, call := range calls {
			call.Finish(call.In*2, nil)
		}
	})
	t.Cleanup(queue.Close)
	return queue, &batches
}

func TestWaitingCallsShareABatchAndOverflowIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, batches := doubler(t, batch.Limits{Waiting: 3, Size: 2, Workers: 1})
		for in := range 4 {
			go func() {
				out, err := queue.Do(t.Context(), in)
				assert.NoError(t, err)
				assert.Equal(t, in*2, out)
			}()
			synctest.Wait()
		}

		_, err := queue.Do(t.Context(), 4)
		require.ErrorIs(t, err, batch.ErrFull)

		time.Sleep(time.Minute)
		synctest.Wait()
		require.Equal(t, [][]int{{0}, {1, 2}, {3}}, *batches)
	})
}

func TestACallerLearnsWhetherItsCallStarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, batches := doubler(t, batch.Limits{Waiting: 1, Size: 1, Workers: 1})
		for in, want := range []error{batch.ErrAbandoned, batch.ErrNotStarted} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			_, err := queue.Do(ctx, in)
			cancel()
			require.ErrorIs(t, err, want)
		}

		time.Sleep(time.Minute)
		synctest.Wait()
		require.Equal(t, [][]int{{0}}, *batches)
	})
}
