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

func replayed(reply *writeclient.CreateTransferReply) bool {
	return reply.HTTPResponse.Header.Get("Idempotent-Replayed") == "true"
}
