package batch_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/batch"
)

// These run on synctest's clock, so their times are exact.
const batchTakes = 4 * time.Millisecond

func slowQueue(sizes *[]int) *batch.Queue[int, int] {
	return batch.NewOverlappingQueue(batch.Limits{Waiting: 512, Size: 512}, 128, func(calls []*batch.Call[int, int], _ func(func(int) bool)) {
		*sizes = append(*sizes, len(calls))
		time.Sleep(batchTakes)
		for _, call := range calls {
			call.Finish(0, nil)
		}
	})
}

// arrive makes calls at a steady rate, and returns the batches' sizes and the longest wait.
func arrive(t *testing.T, count int, every time.Duration) (sizes []int, longest time.Duration) {
	queue := slowQueue(&sizes)
	defer queue.Close()
	var callers sync.WaitGroup
	var mu sync.Mutex
	for range count {
		callers.Go(func() {
			started := time.Now()
			_, err := queue.Do(t.Context(), 0)
			mu.Lock()
			defer mu.Unlock()
			longest = max(longest, time.Since(started))
			assert.NoError(t, err)
		})
		time.Sleep(every)
	}
	callers.Wait()
	return sizes, longest
}

func TestAQuietQueueNeverLingers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, longest := arrive(t, 20, batchTakes+time.Millisecond)
		assert.Equal(t, batchTakes, longest)
	})
}

func TestSteadyArrivalsLingerNoLongerThanABatchTakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes, longest := arrive(t, 1000, batchTakes/20)
		assert.InDelta(t, 40, sizes[len(sizes)/2], 1, "twice what arrives during a batch")
		assert.LessOrEqual(t, longest, 3*batchTakes)
	})
}

func TestCallersWhoWaitForTheirAnswersAreHardlyDelayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const turns = 50
		queue := slowQueue(new([]int))
		defer queue.Close()
		var callers sync.WaitGroup
		started := time.Now()
		for i := range 64 {
			callers.Go(func() {
				for range turns {
					time.Sleep(time.Duration(i+1) * 4 * time.Microsecond) // the way to the client and back
					_, err := queue.Do(t.Context(), 0)
					assert.NoError(t, err)
				}
			})
		}
		callers.Wait()
		// With no lingering each call waits out one batch, and runs in the next.
		assert.LessOrEqual(t, time.Since(started), (2*turns+2)*batchTakes)
	})
}
