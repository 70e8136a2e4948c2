package drive

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Race makes calls that all start at one moment, and returns their replies.
func Race[R any](t *testing.T, count int, call func(i int) (R, error)) []R {
	t.Helper()
	replies, errs := make([]R, count), make([]error, count)
	start := make(chan struct{})
	var callers sync.WaitGroup
	for i := range count {
		callers.Go(func() {
			<-start
			replies[i], errs[i] = call(i)
		})
	}
	close(start)
	callers.Wait()
	for _, err := range errs {
		require.NoError(t, err)
	}
	return replies
}
