//go:build long

package recovery

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// newDrill starts a bank that fetches its statements, as a real one does.
func newDrill(t *testing.T) scene {
	return scene{drive.On(t, testbed.NewBank(t, func(file *sandbox.NetworkFile) { file.Routes["primary"].Statements.UploadOnly = false })), t}
}

// restartServices has them read the new list of database servers.
func (s scene) restartServices() {
	s.t.Helper()
	for _, service := range []*sandbox.Part{s.WriteService, s.ReadService} {
		service.Stop()
		require.NoError(s.t, service.Start(s.t.Context()))
	}
}

// stopwatch prints the time since a failure.
type stopwatch struct{ since time.Time }

func (w stopwatch) lap(what string) {
	fmt.Printf("  %5.1f s  %s\n", time.Since(w.since).Seconds(), what)
}

// awaitClosed waits until the bank has closed itself, as nobody told it to.
func (s scene) awaitClosed() {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := s.Ops(drive.Maker).GetModeWithResponse(s.t.Context())
		require.NoError(c, err)
		require.NotNil(c, read.JSON200)
		assert.Equal(c, opsclient.ModeNameVerify, read.JSON200.Mode)
		assert.Contains(c, read.JSON200.Reason, "promoted or restored")
	})
}

// openToReads takes the first step, and shows that a token which is signed now is accepted.
func (s scene) openToReads(c *drive.Customer, watch stopwatch) {
	s.t.Helper()
	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameReadOnly})
	session := drive.Must(c.Device().SignIn(s.t.Context(), c.Write()))(s.t)
	s.await("200", func() string { return s.readBalance(c.WithToken(session.Token)) })
	watch.lap("signing keys usable: a customer signs in and reads a balance")
}

// openToTransfers takes the other steps, and returns how many breaks the statement showed.
func (s scene) openToTransfers(from, to *drive.Customer, watch stopwatch) (breaks int) {
	s.t.Helper()
	terms := opsclient.ModeChange{Mode: opsclient.ModeNameSameBank, TransfersPerSecond: 500}
	s.setMode(terms)
	s.await("201", func() string { return send(from, to.Destination()) })
	watch.lap("first transfer")

	terms.Mode = opsclient.ModeNameInstitutions
	for _, bank := range []string{atWorkingBank.BankCode, atHangingBank.BankCode} {
		terms.Inquiring = []string{bank}
		s.setMode(terms)
		terms.Open = append(terms.Open, bank)
		s.setMode(terms) // which is refused until its old transfers have ended
	}
	s.await("201", func() string { return send(from, atHangingBank) })
	watch.lap("network reconnected: old transfers ended, and each institution takes new ones")

	breaks = s.reconcile()
	watch.lap("reconciliation done")

	terms.Mode = opsclient.ModeNameReplay
	s.setMode(terms)
	s.runReadService("rebuild")
	s.runReadService("verify")
	watch.lap("projections rebuilt and compared")

	terms.Mode = opsclient.ModeNameFinalVerify
	s.setMode(terms)
	s.requireSound()
	s.setMode(opsclient.ModeChange{Mode: opsclient.ModeNameNormal})
	watch.lap("normal")
	return breaks
}

func (s scene) reconcile() (breaks int) {
	s.t.Helper()
	askedAt := drive.Column[time.Time](s.Bank, `SELECT now()`)[0]
	s.await("true", func() string {
		_, _ = s.Ops(drive.Maker).RunJobWithResponse(s.t.Context(), "fetch_statements")
		return drive.Column[string](s.Bank, `SELECT (EXISTS (SELECT FROM audit_events WHERE action = 'statement.fetch' AND occurred_at > $1)
			AND last_success_at > $1)::text FROM jobs WHERE name = 'fetch_statements'`, askedAt)[0]
	})
	return drive.Column[int](s.Bank, `SELECT count(*) FROM breaks WHERE status <> 'cleared'`)[0]
}

func (s scene) runReadService(command string) {
	s.t.Helper()
	said, err := s.Command(s.t.Context(), sandbox.ReadProgram, command, "--patience", "1m").CombinedOutput()
	require.NoError(s.t, err, "%s", said)
}
