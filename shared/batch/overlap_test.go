package batch_test

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/batch"
)

// A call is a number, and clashes with any batch that has the same number.
func clashesWith(calls []*batch.Call[int, int]) func(int) bool {
	return func(n int) bool {
		return slices.ContainsFunc(calls, func(call *batch.Call[int, int]) bool { return call.In == n })
	}
}

func TestOnlyCallsThatDoNotClashRunBesideABatch(t *testing.T) {
	batches, gathered, finish := make(chan []int, 3), make(chan struct{}), make(chan struct{})
	queue := batch.NewOverlappingQueue(batch.Limits{Waiting: 8, Size: 8}, 2, func(calls []*batch.Call[int, int], allowOverlap func(func(int) bool)) {
		var numbers []int
		for _, call := range calls {
			numbers = append(numbers, call.In)
		}
		batches <- numbers
		<-gathered
		allowOverlap(clashesWith(calls))
		<-finish
		for _, call := range calls {
			call.Finish(call.In, nil)
		}
	})
	defer queue.Close()
	var callers sync.WaitGroup
	call := func(n int) { callers.Go(func() { _, _ = queue.Do(t.Context(), n) }) }

	call(1)
	assert.Equal(t, []int{1}, <-batches)
	for i, n := range []int{2, 1, 3} {
		for call(n); queue.Waiting() <= i; {
			runtime.Gosched()
		}
	}
	close(gathered)

	assert.Equal(t, []int{2, 3}, <-batches, "while the first is still running")
	close(finish)
	assert.Equal(t, []int{1}, <-batches)
	callers.Wait()
}

func TestUnderLoadTwoBatchesRunAtMostAndEveryCallIsAnsweredOnce(t *testing.T) {
	var running, ran atomic.Int32
	queue := batch.NewOverlappingQueue(batch.Limits{Waiting: 64, Size: 8}, 2, func(calls []*batch.Call[int, int], allowOverlap func(func(int) bool)) {
		assert.LessOrEqual(t, running.Add(1), int32(2))
		defer running.Add(-1)
		assert.LessOrEqual(t, len(calls), 8)
		allowOverlap(clashesWith(calls))
		runtime.Gosched()
		for _, call := range calls {
			ran.Add(1)
			call.Finish(-call.In, nil)
		}
	})
	defer queue.Close()

	var callers sync.WaitGroup
	for caller := range 64 {
		callers.Go(func() {
			for i := range 200 {
				n := (caller + i) % 12
				answer, err := queue.Do(t.Context(), n)
				if assert.NoError(t, err) {
					assert.Equal(t, -n, answer)
				}
			}
		})
	}
	callers.Wait()
	assert.EqualValues(t, 64*200, ran.Load())
}
