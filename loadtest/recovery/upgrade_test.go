//go:build long

package recovery

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongThePreviousVersionServesThroughAnUpgrade(t *testing.T) {
	ctx := t.Context()
	testbed.AwaitNewDay(3 * time.Minute) // it settles the day
	s := scene{drive.On(t, testbed.NewBankOf(t, buildPrevious(t))), t}
	programs, checkHistory := testbed.Programs(t), func() {} // built before the traffic starts
	if os.Getenv("PREVIOUS") == "" {                         // another revision may refuse what the release allowed
		checkHistory = s.makeHistory().check
	}
	front := s.newBalancer()
	load := s.startTraffic(front.route)
	load.awaitMore(200)

	s.ProgramsDir = programs
	var migrators errgroup.Group
	for range 2 {
		migrators.Go(s.Command(ctx, sandbox.WriteProgram, "migrate", "--owner-database-url", s.OwnerURL()).Run)
	}
	require.NoError(t, migrators.Wait())
	scripts := drive.Must(filepath.Glob(filepath.Join(testbed.Root(), "migrations", "sql", "*.sql")))(t)
	require.Equal(t, []int{len(scripts)}, drive.Column[int](s.Bank, `SELECT count(*) FROM goose_db_version WHERE version_id > 0`))

	load.restartInTurn(front)

	s.EndPeriod()
	s.rotateKeys()
	load.awaitMore(200)
	assert.Empty(t, load.finish())
	s.requireSound()
	checkHistory()
	s.CheckPast()
	load.checkMovedOnce()
	for _, p := range load.payments {
		load.requireReplayed(p)
	}
	s.requireSound()
	s.runReadService("verify")
	s.archiveTheReleasesHistory(load.payments[0])
}

// archiveTheReleasesHistory takes the period that the previous version wrote out of the database, and brings it back.
func (s scene) archiveTheReleasesHistory(first payment) {
	t, ctx := s.t, s.t.Context()
	for _, item := range drive.Must(s.Ops(drive.Support).ListOpenItemsWithResponse(ctx,
		&opsclient.ListOpenItemsParams{Status: new(opsclient.ListOpenItemsParamsStatusOutstanding)}))(t).JSON200.Items {
		asked := drive.Must(s.Ops(drive.Maker).RequestWriteOffWithResponse(ctx, item.OpenItemID,
			&opsclient.RequestWriteOffParams{IdempotencyKey: rand.Text()}, opsclient.RequestWriteOffJSONRequestBody{Reason: "It will not be paid"}))(t)
		require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, asked.JSON202.ApprovalID)))
	}
	s.SettleToday()
	s.Archive(0)
	s.Detach(0)
	assert.Equal(t, "409 transfer_archived", drive.Outcome(first.from.Send(first.key, first.request)))
	s.requireSound()
	s.Attach(0)
	assert.Equal(t, first.transfer.TransferID, drive.TransferIn(first.from.Send(first.key, first.request)).TransferID)
	s.requireSound()
}

// restartInTurn restarts each instance while the others take the traffic.
func (f *traffic) restartInTurn(front *balancer) {
	for _, instance := range front.instances() {
		f.awaitMore(200)
		front.takeOut(instance)
		f.awaitMore(4 * payers) // for what was already on its way there
		instance.Stop()
		require.NoError(f.t, instance.Start(f.t.Context()))
		front.takeOut(nil)
	}
}

// rotateKeys starts from the files that the previous version made. Its token key and its route's
// secret stay accepted, since they were in use a moment ago.
func (s scene) rotateKeys() {
	var rotating errgroup.Group
	for name, steps := range map[string]int{"token": 2, "route/primary": 2, "seal": 3, "audit": 3, "push": 3} {
		rotating.Go(func() error {
			for _, step := range []string{"add", "activate", "retire"}[:steps] {
				if said, err := s.Command(s.t.Context(), sandbox.WriteProgram, "keys", step, name).CombinedOutput(); err != nil {
					return fmt.Errorf("keys %s %s: %w: %s", step, name, err, said)
				}
			}
			return nil
		})
	}
	require.NoError(s.t, rotating.Wait())
}

// released is the commit of the last release.
const released = "9774cae"

// buildPrevious builds the git revision in $PREVIOUS, or else the last release.
func buildPrevious(t *testing.T) (programs string) {
	run := func(dir string, argv ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		cmd.Dir = dir
		said, err := cmd.CombinedOutput()
		return strings.TrimSpace(string(said)), err
	}
	revision := os.Getenv("PREVIOUS")
	if revision == "" {
		revision = released
		if _, err := run(testbed.Root(), "git", "cat-file", "-e", revision+":migrations/sql"); err != nil {
			t.Skip("this checkout has no history to take the previous version from")
		}
	}
	source, programs := t.TempDir(), t.TempDir()
	archive := filepath.Join(source, "source.tar")
	for _, argv := range [][]string{
		{"git", "-C", testbed.Root(), "archive", "--output", archive, revision},
		{"tar", "-xf", archive},
		{"go", "build", "-o", programs + "/", "./write-service/cmd/...", "./read-service/cmd/..."},
		{"cp", filepath.Join(testbed.Programs(t), "wonjang-sandbox"), "deploy/sandbox/policy.yaml", programs},
	} {
		said, err := run(source, argv...)
		require.NoError(t, err, said)
	}
	return programs
}
