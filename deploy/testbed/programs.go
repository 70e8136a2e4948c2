package testbed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// Programs returns the folder of freshly built programs.
func Programs(t testing.TB) string {
	t.Helper()
	return must(buildPrograms())(t)
}

// buildPrograms leaves the race detector out of the sandbox, which is mostly someone else's broker.
var buildPrograms = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(Root(), ".build", "test")
	if detectsRaces() {
		dir += "-race"
	}
	if err := os.MkdirAll(dir, 0o755); err != nil { //nolint:gosec // a test runs the programs as another user
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(context.Background(), 50*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if err := BuildServices(dir); err != nil {
		return "", err
	}
	if err := build(dir, "./deploy/cmd/..."); err != nil {
		return "", err
	}
	// By default a program that was built with the race detector sleeps for a second as it exits.
	return dir, os.Setenv("GORACE", strings.TrimSpace(os.Getenv("GORACE")+" atexit_sleep_ms=0"))
})

// BuildServices builds both services into a folder as the tests were built: with the race detector or without.
func BuildServices(dir string, flags ...string) error {
	if detectsRaces() {
		flags = append(flags, "-race")
	}
	return build(dir, append(flags, "./write-service/cmd/...", "./read-service/cmd/...")...)
}

func build(dir string, arguments ...string) error {
	command := exec.CommandContext(context.Background(), "go", append([]string{"build", "-o", dir + "/"}, arguments...)...)
	command.Dir = Root()
	if slices.Contains(arguments, "-race") {
		command.Env = append(os.Environ(), "CGO_ENABLED=1")
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("build the programs: %w\n%s", err, output)
	}
	return nil
}

func detectsRaces() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
