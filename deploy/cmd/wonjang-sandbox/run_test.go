package main

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
)

func (p *program) requireDemo(t *testing.T, before, after string) {
	t.Helper()
	require.Regexp(t, `Before +`+before+` KRW .*source projection.*\n`+
		` +Transfer +50,000 KRW .*POSTED.*\n`+
		` +After +`+after+` KRW .*source projection`, p.printed())
}

// curlLines returns the lines that the program asks its user to paste.
func (p *program) curlLines(t *testing.T) (send, balance, history string) {
	t.Helper()
	var lines []string
	for line := range strings.Lines(p.printed()) {
		if strings.HasPrefix(line, "curl ") {
			lines = append(lines, line)
		}
	}
	require.GreaterOrEqual(t, len(lines), 3)
	return lines[0], lines[1], lines[2]
}

func paste[Reply any](t require.TestingT, shell func(line string) ([]byte, error), line string) (reply Reply) {
	printed, err := shell(line)
	require.NoError(t, err, "%s", printed)
	require.NoError(t, json.Unmarshal(printed, &reply), "%s", printed)
	return reply
}

func newShell(t *testing.T) func(line string) ([]byte, error) {
	t.Helper()
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	return func(line string) ([]byte, error) {
		shell := exec.CommandContext(t.Context(), "sh", "-c", line)
		shell.Env = []string{"PATH=" + os.Getenv("PATH")}
		return shell.CombinedOutput()
	}
}

func TestFirstRunAndRestart(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	shell, s := newShell(t), newSetup(t)
	first := s.start(t)
	first.requireDemo(t, "10,000,000", "9,950,000")
	send, balance, history := first.curlLines(t)

	sent := paste[writeclient.Transfer](t, shell, send)
	require.EqualValues(t, "POSTED", sent.Status)
	assert.Equal(t, sent, paste[writeclient.Transfer](t, shell, send), "the send line, pasted again")
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.EqualValues(c, 9_900_000, paste[readclient.Balance](c, shell, balance).AvailableBalance)
	}, patience, pollEvery)
	entries := paste[struct{ Items []readclient.Entry }](t, shell, history).Items
	require.Len(t, entries, 3)
	assert.Equal(t, sent.TransferID, entries[0].TransferID)
	assert.EqualValues(t, 3, entries[0].SequenceNo, "the funding, the demo and one pasted transfer")

	listBackEnds := "curl -sS " + s.url("sandbox") + "/sandbox/services"
	backEnd := paste[sandboxclient.Services](t, shell, listBackEnds).Items[0]

	rival := newSetup(t)
	rival.dir = s.dir
	refused := rival.launch(t)
	assert.Equal(t, 1, refused.exitCode(t))
	assert.Contains(t, refused.printed(), s.dir+": another sandbox is using it")
	assert.Equal(t, sent, paste[writeclient.Transfer](t, shell, send), "the first sandbox is unharmed")

	conn, err := pgx.Connect(t.Context(), first.parts(t)["postgres"].URL)
	require.NoError(t, err)
	_, err = conn.Exec(t.Context(), `UPDATE operators SET token_expires_at = now() - interval '100 days'`) // as if the folder had lain for months
	require.NoError(t, errors.Join(err, conn.Close(t.Context())))

	started := first.descendants(t)
	first.pressCtrlC(t)
	assert.Empty(t, survivors(started))
	assert.Contains(t, first.printed(), "The data stays in "+s.dir)

	s.start(t).requireDemo(t, "9,900,000", "9,850,000")
	assert.Equal(t, sent, paste[writeclient.Transfer](t, shell, send), "the token and the key outlive a restart")
	again := paste[sandboxclient.Services](t, shell, listBackEnds).Items[0]
	assert.NotEqual(t, backEnd.Token, again.Token)
	again.Token = backEnd.Token
	assert.Equal(t, backEnd, again, "so does a back end")
	ask[any](t, 201, s.newCustomers(`{"balance": 1}`)) // which takes two operators
}

func TestInterruptedStartAndKill(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ends a child when its parent is killed")
	}
	s := newSetup(t)
	interrupted := s.launch(t)
	interrupted.await(t, func() bool {
		_, err := os.Stat(filepath.Join(s.dir, "logs", "write-service.log"))
		return err == nil
	})
	started := interrupted.descendants(t)
	interrupted.pressCtrlC(t)
	assert.Empty(t, survivors(started))

	killed := s.start(t)
	require.Contains(t, killed.printed(), "POSTED")
	_, after, _ := strings.Cut(killed.printed(), "After")
	started = killed.descendants(t)
	require.NoError(t, killed.cmd.Process.Kill())
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Empty(c, survivors(started)) }, patience, pollEvery)

	s.start(t).requireDemo(t, strings.Fields(after)[0], `[\d,]+`)
}

func TestPortInUseIsNamed(t *testing.T) {
	t.Parallel()
	for name, setting := range map[string]string{
		"write": "WONJANG_WRITE_PORT", "read": "WONJANG_READ_PORT", "ops": "WONJANG_OPS_PORT", "sandbox": "WONJANG_SANDBOX_PORT",
		"write-metrics": "WONJANG_WRITE_METRICS_PORT", "read-metrics": "WONJANG_READ_METRICS_PORT",
	} {
		t.Run(name, func(t *testing.T) {
			s := newSetup(t)
			taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", s.addresses[name])
			require.NoError(t, err)
			defer taken.Close()

			p := s.launch(t)
			assert.Equal(t, 1, p.exitCode(t))
			assert.Contains(t, p.printed(), s.addresses[name]+" is already in use")
			assert.Contains(t, p.printed(), setting)
			assert.NoDirExists(t, s.dir)
		})
	}
}

func TestUnusablePortIsRefused(t *testing.T) {
	t.Parallel()
	zero, twice := newSetup(t), newSetup(t)
	zero.addresses["read"] = "127.0.0.1:0"
	twice.addresses["read"] = twice.addresses["write"]
	for complaint, s := range map[string]setup{
		"WONJANG_READ_PORT must be from 1 to 65535":         zero,
		"WONJANG_WRITE_PORT and WONJANG_READ_PORT are both": twice,
	} {
		p := s.launch(t)
		assert.Equal(t, 1, p.exitCode(t))
		assert.Contains(t, p.printed(), complaint)
	}
}
