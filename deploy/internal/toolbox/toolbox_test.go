package toolbox

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// machine is a PATH that holds a few basic programs and the stand-ins that a test adds.
type machine struct {
	Toolbox
	bin string
}

func newMachine(t *testing.T) machine {
	t.Helper()
	m := machine{Toolbox{Dir: filepath.Join(t.TempDir(), "tools"), Progress: io.Discard}, t.TempDir()}
	for _, program := range []string{"chmod", "env", "mkdir", "sh", "sleep"} {
		path, err := exec.LookPath(program)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(m.bin, program)))
	}
	t.Setenv("PATH", m.bin)
	return m
}

// add puts a script on PATH that notes its arguments first.
func (m machine) add(t *testing.T, program, script string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(m.bin, program), []byte("#!/bin/sh\necho \"$*\" >>\"$0.calls\"\n"+script), 0o700))
}

func (m machine) calls(program string) []string {
	noted, _ := os.ReadFile(filepath.Join(m.bin, program+".calls"))
	return strings.FieldsFunc(string(noted), func(r rune) bool { return r == '\n' })
}

const createRedis = `
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" && echo >"$2/bin/redis-server" && chmod +x "$2/bin/redis-server"
`

func TestSaysWhatToInstall(t *testing.T) {
	m := newMachine(t)
	_, err := m.Redis(t.Context())
	require.ErrorContains(t, err, "Redis is missing")
	require.ErrorContains(t, err, "apt-get install redis-server")
	require.ErrorContains(t, err, "install micromamba")

	m.add(t, "redis-server", "")
	path, err := m.Redis(t.Context())
	require.NoError(t, err, "after doing as it says")
	assert.Equal(t, filepath.Join(m.bin, "redis-server"), path)
}

func TestInstallsOnceFromCondaForge(t *testing.T) {
	m := newMachine(t)
	m.add(t, "micromamba", createRedis)
	m.add(t, "apt-get", "")
	var group errgroup.Group
	for range 3 {
		group.Go(func() error {
			path, err := m.Redis(t.Context())
			assert.Equal(t, filepath.Join(m.Dir, "redis", "bin", "redis-server"), path)
			return err
		})
	}
	require.NoError(t, group.Wait())
	require.Len(t, m.calls("micromamba"), 1)
	assert.Contains(t, m.calls("micromamba")[0], "--override-channels --channel conda-forge redis-server")
	assert.Empty(t, m.calls("apt-get"))
}

func TestInstallsWithAptThoughOneSourceIsDown(t *testing.T) {
	m := newMachine(t)
	m.add(t, "sudo", `shift; exec "$@"`)
	m.add(t, "true", "")
	m.add(t, "apt-get", `
case "$*" in *update) exit 100 ;; esac
echo >"${0%/*}/redis-server" && chmod +x "${0%/*}/redis-server"`)
	path, err := m.Redis(t.Context())
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(m.bin, "redis-server"), path)
	assert.Equal(t, []string{"--quiet --yes update", "--quiet --yes install --no-install-recommends redis-server"}, m.calls("apt-get"))
}

func TestFailedInstallationIsExplainedAndNotUsed(t *testing.T) {
	m := newMachine(t)
	m.add(t, "micromamba", createRedis+"echo the disk is full; exit 1")
	for range 2 {
		_, err := m.Redis(t.Context())
		require.ErrorContains(t, err, "the disk is full")
		require.ErrorContains(t, err, "apt-get install redis-server")
	}
}

func TestInterruptedInstallationIsDoneAgain(t *testing.T) {
	m := newMachine(t)
	m.add(t, "micromamba", createRedis+"exec sleep 600")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var group errgroup.Group
	group.Go(func() error {
		_, err := m.Redis(ctx)
		return err
	})
	require.Eventually(t, func() bool { return onPath(filepath.Join(m.Dir, "redis", "bin", "redis-server")) }, time.Minute, 10*time.Millisecond)
	interrupt()
	require.Error(t, group.Wait())

	m.add(t, "micromamba", createRedis)
	_, err := m.Redis(t.Context())
	require.NoError(t, err)
	assert.Len(t, m.calls("micromamba"), 2)
}
