package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/internal/toolbox"
	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestOrdinaryUser(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("every other test is already running as an ordinary user")
	}
	const nobody = 65534
	s, home := newSetup(t), t.TempDir()
	run := func(program string, args ...string) {
		output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}

	// The checkout may be root's alone, so the user gets copies of what is in it.
	tools := toolbox.Toolbox{Dir: s.tools, Progress: io.Discard}
	postgres, err := tools.Postgres(t.Context())
	require.NoError(t, err)
	redis, err := tools.Redis(t.Context())
	require.NoError(t, err)
	if strings.HasPrefix(redis, s.tools) {
		run("cp", "-R", filepath.Join(s.tools, "redis"), home)
	}
	run("cp", "-R", s.programs, filepath.Join(home, "bin"))
	run("chown", "-R", "65534:65534", filepath.Dir(home))

	s.programs, s.tools, s.dir = filepath.Join(home, "bin"), home, filepath.Join(home, "sandbox")
	s.env = []string{"HOME=" + home, "KAFKA=kfake", "PATH=" + postgres + ":" + os.Getenv("PATH")}
	s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	p := s.start(t)
	p.requireDemo(t, "10,000,000", "9,950,000")

	started := p.descendants(t)
	p.pressCtrlC(t)
	assert.Empty(t, survivors(started))
}
