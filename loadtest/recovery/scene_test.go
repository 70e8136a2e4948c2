// Package recovery takes a bank through its operating modes, a fail-over, a
// restore, and restarts under load.
package recovery

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const notYet = "503 unavailable"

var (
	atWorkingBank = writeclient.Destination{BankCode: "088", AccountNumber: "1109999"}
	atHangingBank = writeclient.Destination{BankCode: "003", AccountNumber: "1109999"}
)

type scene struct {
	drive.Bank
	t *testing.T
}

func newScene(t *testing.T) scene { return scene{drive.On(t, testbed.NewBank(t)), t} }

func (s scene) tryMode(change opsclient.ModeChange) string {
	change.Reason = "A drill"
	return drive.Result(s.Ops(drive.Maker).SetModeWithResponse(s.t.Context(), change))
}

// setMode waits until the step is due, and takes it.
func (s scene) setMode(change opsclient.ModeChange) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, "200", s.tryMode(change)) })
}

// verify has the bank check its books, and returns what it found.
func (s scene) verify() (found opsclient.Verification) {
	s.t.Helper()
	ops, ctx := s.Ops(drive.Maker), s.t.Context()
	var wanted string
	drive.Eventually(s.t, func(c *assert.CollectT) {
		asked, err := ops.RequestVerificationWithResponse(ctx)
		require.NoError(c, err)
		require.NotNil(c, asked.JSON202, "%s", asked.Body)
		wanted = asked.JSON202.VerificationID
	})
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := ops.GetVerificationWithResponse(ctx, wanted)
		require.NoError(c, err)
		require.NotNil(c, read.JSON200, "%s", read.Body)
		found = *read.JSON200
		assert.EqualValues(c, "done", found.Status)
	})
	return found
}

func (s scene) requireSound() {
	s.t.Helper()
	found := s.verify()
	require.True(s.t, found.Ok, "%+v", found.Findings)
}

func send(from *drive.Customer, to writeclient.Destination) string {
	return drive.Result(from.TrySend(rand.Text(), from.Request(to, 10)))
}

func (s scene) readBalance(c *drive.Customer) string {
	return drive.Result(c.Read().GetBalanceWithResponse(s.t.Context(), c.AccountID, nil))
}

func (s scene) await(outcome string, try func() string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, outcome, try()) })
}
