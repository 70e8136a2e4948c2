// Package api_test holds the running services to their HTTP contract.
package api_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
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

// publicName is what the second instance is called behind its proxy.
const publicName = "https://ops.bank.example"

var second struct {
	once sync.Once
	part *sandbox.Part
	ops  string
	err  error
}

// secondWriter returns the address of another instance of the write service.
func secondWriter(t *testing.T, bank drive.Bank) string {
	t.Helper()
	second.once.Do(func() {
		second.ops = testbed.FreeAddress(t)
		second.part, second.err = bank.AddService(t.Context(), sandbox.WriteProgram, "--ops-listen", second.ops, "--ops-url", publicName)
	})
	require.NoError(t, second.err)
	return second.part.Address
}

// secondOps returns the URL of that instance's operator API.
func secondOps(t *testing.T, bank drive.Bank) string {
	t.Helper()
	secondWriter(t, bank)
	return "http://" + second.ops
}

// makerAtSecondWriter returns that instance's operator API.
func makerAtSecondWriter(t *testing.T, bank drive.Bank) *opsclient.ClientWithResponses {
	t.Helper()
	maker := bank.Ops(drive.Maker)
	maker.ClientInterface.(*opsclient.Client).Server = secondOps(t, bank)
	return maker
}

func replayed(reply *writeclient.CreateTransferReply) bool {
	return reply.HTTPResponse.Header.Get("Idempotent-Replayed") == "true"
}
