//go:build long && deploy

package deploy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

const oldestPostgres, newestPostgres = 15, 18

func TestShippedStepsSetUpEachReleaseOfPostgreSQL(t *testing.T) {
	for _, release := range []int{oldestPostgres, newestPostgres} {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			server := newManagedServer(t, must(tools().PostgresRelease(t.Context(), release))(t))
			bank := server.setUp()
			bank.requireWorks(t)
			server.promote()
			bank.reopen(t, "promoted or restored")
			bank.requireWorks(t)
		})
	}
}

// pg_upgrade goes back to timeline 1, which the services would take for an old primary's.
func TestShippedServicesKeepRunningThroughPgUpgrade(t *testing.T) {
	server := newManagedServer(t, must(tools().PostgresRelease(t.Context(), oldestPostgres))(t))
	bank := server.setUp()
	server.promote()
	bank.reopen(t, "promoted or restored")
	bank.requireWorks(t)

	server.Stop()
	old := server.programs
	server.programs = must(tools().PostgresRelease(t.Context(), newestPostgres))(t)
	require.NoError(t, os.Rename(filepath.Join(server.dir, "data"), filepath.Join(server.dir, "old")))
	server.initdb("data")
	outputOf(t, server.command("pg_upgrade", "--old-bindir", old, "--old-datadir", "old", "--new-datadir", "data", "--username", "cloud", "--no-sync"))
	require.NoError(t, server.Start(t.Context()))

	bank.reopen(t, "copied")
	bank.requireWorks(t)
}

// promote takes the server to a new timeline.
func (s *managedServer) promote() {
	s.Stop()
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, "data", "standby.signal"), nil, 0o666))
	require.NoError(s.t, os.Chmod(filepath.Join(s.dir, "data", "standby.signal"), 0o666))
	require.NoError(s.t, s.Start(s.t.Context()))
	s.exec("postgres", `SELECT pg_promote()`)
}

// reopen waits until the bank has closed itself for a reason, verifies it, and opens it.
func (i installation) reopen(t *testing.T, reason string) {
	t.Helper()
	ctx, ops := t.Context(), must(opsclient.NewClientWithResponses("http://"+i.Addresses.Ops, opsclient.WithRequestEditorFn(client.Bearer(i.Operators[0].Token))))(t)
	eventually(t, func(c *assert.CollectT) {
		mode, err := ops.GetModeWithResponse(ctx)
		require.NoError(c, err)
		assert.Contains(c, string(mode.Body), reason)
		assert.Contains(c, string(mode.Body), `"verify"`)
	})
	eventually(t, func(c *assert.CollectT) {
		set, err := ops.SetModeWithResponse(ctx, opsclient.ModeChange{Mode: opsclient.ModeNameReadOnly, Reason: "Verified"})
		require.NoError(c, err)
		if !assert.NotNil(c, set.JSON200, "%s", set.Body) {
			_, _ = ops.RequestVerificationWithResponse(ctx)
			time.Sleep(2 * time.Second)
		}
	})
	require.NotNil(t, must(ops.SetModeWithResponse(ctx, opsclient.ModeChange{Mode: opsclient.ModeNameNormal, Override: true, Reason: "Verified"}))(t).JSON200)
}
