// Package api_test holds the running services to their HTTP contract.
package api_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func setup(t *testing.T) drive.Bank {
	t.Helper()
	t.Parallel()
	return drive.On(t, testbed.SharedBank(t))
}

var second struct {
	once sync.Once
	part *sandbox.Part
	err  error
}

// secondWriter returns the address of another instance of the write service.
func secondWriter(t *testing.T, bank drive.Bank) string {
	t.Helper()
	second.once.Do(func() { second.part, second.err = bank.AddService(t.Context(), sandbox.WriteProgram) })
	require.NoError(t, second.err)
	return second.part.Address
}

// race makes calls that all start at one moment, and returns their replies.
func race[Reply any](t *testing.T, count int, call func(i int) (Reply, error)) []Reply {
	t.Helper()
	replies, errs := make([]Reply, count), make([]error, count)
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

func tally[Reply drive.Reply](replies []Reply) map[string]int {
	counts := map[string]int{}
	for _, reply := range replies {
		counts[drive.Outcome(reply)]++
	}
	return counts
}

func replayed(reply *writeclient.CreateTransferReply) bool {
	return reply.HTTPResponse.Header.Get("Idempotent-Replayed") == "true"
}

// outcome takes a call's results. A failed call reads as its error.
func outcome[Reply drive.Reply](reply Reply, err error) string {
	if err != nil {
		return err.Error()
	}
	return drive.Outcome(reply)
}
