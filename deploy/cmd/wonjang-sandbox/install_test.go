//go:build long

package main

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func runIn(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	said, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", said)
	return string(said)
}

func TestLongAnArchiveAndAnInstallationRunAnywhere(t *testing.T) {
	prefix, unpacked, dist := filepath.Join(t.TempDir(), "my tools"), t.TempDir(), filepath.Join(t.TempDir(), "dist")
	runIn(t, testbed.Root(), "make", "install", "dist", "VERSION=1.2.3", "PREFIX="+prefix, "DIST="+dist, "PLATFORMS=linux/"+runtime.GOARCH)
	name := "wonjang-1.2.3-linux-" + runtime.GOARCH
	assert.Equal(t, name+".tar.gz: OK\n", runIn(t, dist, "env", "LC_ALL=C", "sha256sum", "--check", "SHA256SUMS"))
	runIn(t, unpacked, "tar", "-xzf", filepath.Join(dist, name+".tar.gz"))

	for _, program := range []string{"write-service", "read-service", "wonjang-sandbox"} {
		installed, shipped := filepath.Join(prefix, "bin", program), filepath.Join(unpacked, name, "bin", program)
		runIn(t, "/", "cmp", installed, shipped)
		assert.Contains(t, runIn(t, "/", shipped, "--version"), program+" 1.2.3 (go")
		file, err := elf.Open(shipped)
		require.NoError(t, err)
		assert.Nil(t, file.Section(".interp"), "%s is not static", program)
		require.NoError(t, file.Close())
	}

	s := newSetup(t)
	s.programs = filepath.Join(prefix, "bin")
	p := s.start(t)
	p.requireDemo(t, "10,000,000", "9,950,000")
	assert.Regexp(t, `(?s)^Approving 30000 KRW.*\n(trf_\w+) Sent\n.*\n70000 KRW is left`, runIn(t, testbed.Root(),
		"go", "run", "./contracts/example", "-write", s.url("write"), "-read", s.url("read"), "-sandbox", s.url("sandbox")))
	p.pressCtrlC(t)
}
