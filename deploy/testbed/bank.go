package testbed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// NewBankOf is NewBank on the programs in a folder, such as an older version's.
// If that folder has a policy.yaml, the bank takes it in place of the sandbox's.
func NewBankOf(t testing.TB, programs string, edits ...func(*sandbox.NetworkFile)) *sandbox.Bank {
	t.Helper()
	dir := t.TempDir()
	policy, err := os.ReadFile(filepath.Join(programs, sandbox.PolicyFile))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, sandbox.PolicyFile), policy, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	bank := must(startBank(t.Context(), dir, programs, edits...))(t)
	t.Log("broker:", bank.BrokerName())
	t.Cleanup(func() {
		if err := stopBank(bank); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Log(serviceLogs(bank), failedRequests(bank))
		}
	})
	return bank
}

// NewBank starts a whole bank that the test may break, which makes the test Slow.
// Any edits are made to the write service's network file.
func NewBank(t testing.TB, edits ...func(*sandbox.NetworkFile)) *sandbox.Bank {
	t.Helper()
	Slow(t)
	return NewBankOf(t, Programs(t), edits...)
}

var sharedBank = sync.OnceValues(func() (*sandbox.Bank, error) {
	programs, err := buildPrograms()
	if err != nil {
		return nil, err
	}
	bank, err := startBank(context.Background(), filepath.Join(scratch, "bank"), programs)
	if err == nil {
		atExit(func() error { return stopBank(bank) })
	}
	return bank, err
})

// SharedBank returns the bank that the package's tests share, and must not break.
func SharedBank(t testing.TB) *sandbox.Bank {
	t.Helper()
	skipIfRunAlready(t)
	return must(sharedBank())(t)
}

func startBank(ctx context.Context, dir, programs string, edits ...func(*sandbox.NetworkFile)) (*sandbox.Bank, error) {
	if err := copyEmptyCluster(ctx, dir); err != nil {
		return nil, err
	}
	editNetwork := func(file *sandbox.NetworkFile) {
		for _, route := range file.Routes {
			route.Statements.UploadOnly = true // or a test that runs on the hour would find its UNKNOWN settled
		}
		for _, edit := range edits {
			edit(file)
		}
	}
	return sandbox.Start(ctx, sandbox.Config{Dir: dir, ToolsDir: tools().Dir, ProgramsDir: programs, Kafka: broker(), Progress: os.Stderr, EditNetwork: editNetwork})
}

// stopBank fails if a service raced or panicked, whatever the test was about.
func stopBank(bank *sandbox.Bank) (err error) {
	for _, part := range slices.Backward(bank.Parts()) {
		if strings.HasPrefix(part.Name, "postgres") {
			discard(part)
		}
		part.Kill()
		log, readErr := os.ReadFile(part.LogPath)
		err = errors.Join(err, readErr)
		for _, sign := range []string{"DATA RACE", "panic"} {
			if at := bytes.Index(log, []byte(sign)); at >= 0 && (strings.Contains(part.Name, "-service") || part == bank.Network) {
				err = errors.Join(err, fmt.Errorf("%s: %s", part.Name, log[at:min(len(log), at+4000)]))
			}
		}
	}
	bank.Stop()
	return err
}

func serviceLogs(bank *sandbox.Bank) string {
	var logs strings.Builder
	for _, part := range bank.Parts() {
		if strings.Contains(part.Name, "-service") || part == bank.Network {
			log, _ := os.ReadFile(part.LogPath)
			fmt.Fprintf(&logs, "\n%s:\n%s", part.Name, log[max(0, len(log)-3000):])
		}
	}
	return logs.String()
}

// failedRequests returns the write service's last lines about requests that it could not
// answer. A reply does not give the cause, and the end of the log may have moved on since.
func failedRequests(bank *sandbox.Bank) string {
	const most = 10
	log, _ := os.ReadFile(bank.WriteService.LogPath)
	lines := slices.DeleteFunc(strings.Split(string(log), "\n"), func(line string) bool { return !strings.Contains(line, "request failed") })
	return "\nfailed requests:\n" + strings.Join(lines[max(0, len(lines)-most):], "\n")
}
