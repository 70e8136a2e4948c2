package main

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
)

// The first start on a machine installs the servers.
const startsWithin, patience, pollEvery = 10 * time.Minute, time.Minute, 20 * time.Millisecond

func TestMain(m *testing.M) { testbed.Main(m) }

// setup is how someone starts the sandbox. It can be started more than once.
type setup struct {
	programs, dir, tools string
	addresses            map[string]string // by the name of the port's flag
	env                  []string
	user                 *syscall.Credential
}

func newSetup(t *testing.T) setup {
	t.Helper()
	s := setup{
		programs: testbed.Programs(t), tools: filepath.Join(testbed.Root(), ".tools"),
		dir: filepath.Join(t.TempDir(), "내 은행's data"), addresses: map[string]string{},
	}
	for _, name := range []string{"write", "read", "ops", "sandbox", "write-metrics", "read-metrics"} {
		s.addresses[name] = testbed.FreeAddress(t)
	}
	return s
}

func (s setup) url(name string) string { return "http://" + s.addresses[name] }

// program is one run of wonjang-sandbox.
type program struct {
	setup
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

func (p *program) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

func (p *program) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// launch starts the program and does not wait for it.
func (s setup) launch(t *testing.T) *program {
	t.Helper()
	args := []string{"--dir", s.dir, "--tools-dir", s.tools}
	for name, address := range s.addresses {
		_, port, _ := net.SplitHostPort(address)
		args = append(args, "--"+name+"-port", port)
	}
	p := &program{setup: s, exited: make(chan struct{})}
	p.cmd = exec.CommandContext(t.Context(), filepath.Join(s.programs, "wonjang-sandbox"), args...)
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(os.Interrupt) }
	p.cmd.WaitDelay = patience
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = "/", append(os.Environ(), s.env...), p, p
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user, Setpgid: true} // as a shell would
	require.NoError(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		<-p.exited
		assert.NotContains(t, p.printed(), "DATA RACE")
		if t.Failed() {
			t.Log("the sandbox printed:\n" + p.printed())
		}
	})
	return p
}

// start starts the program and waits until it says that it is ready.
func (s setup) start(t *testing.T) *program {
	t.Helper()
	p := s.launch(t)
	p.await(t, func() bool { return strings.Contains(p.printed(), "\nReady.") })
	return p
}

func (p *program) await(t *testing.T, reached func() bool) {
	t.Helper()
	for deadline := time.After(startsWithin); !reached(); {
		select {
		case <-p.exited:
			require.FailNow(t, "the sandbox exited while starting")
		case <-deadline:
			require.FailNow(t, "the sandbox did not start")
		case <-time.After(pollEvery):
		}
	}
}

func (p *program) exitCode(t *testing.T) int {
	t.Helper()
	select {
	case <-p.exited:
	case <-time.After(2 * patience):
		require.FailNow(t, "the sandbox did not exit")
	}
	return p.cmd.ProcessState.ExitCode()
}

// pressCtrlC signals the whole process group, as a terminal does.
func (p *program) pressCtrlC(t *testing.T) {
	t.Helper()
	require.NoError(t, syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT))
	require.Zero(t, p.exitCode(t))
}

// descendants returns the processes below the program, PostgreSQL's backends included.
func (p *program) descendants(t *testing.T) []*process.Process {
	t.Helper()
	all, err := process.Processes()
	require.NoError(t, err)
	children := map[int32][]*process.Process{}
	for _, each := range all {
		if parent, err := each.Ppid(); err == nil {
			children[parent] = append(children[parent], each)
		}
	}
	found := children[int32(p.cmd.Process.Pid)]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].Pid]...)
	}
	require.NotEmpty(t, found)
	return found
}

// survivors names those that are alive. A zombie is dead, and only waits for init to notice,
// once its other threads have gone: until then they keep its ports open.
func survivors(processes []*process.Process) (names []string) {
	for _, each := range processes {
		running, _ := each.IsRunning()
		threads, _ := each.NumThreads()
		if status, err := each.Status(); running && err == nil && (threads > 1 || !slices.Contains(status, process.Zombie)) {
			name, _ := each.Cmdline()
			names = append(names, name)
		}
	}
	return names
}
