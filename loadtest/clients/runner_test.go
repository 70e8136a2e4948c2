//go:build clients

package clients_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// runner is the process of a small app in one language. It takes a command as a line of JSON,
// and answers with what happened, how often the customer was asked, and how many payments are still saved.
type runner struct {
	command []string
	process *exec.Cmd
	input   io.Writer
	output  *bufio.Scanner
}

// tell starts the process if there is none. One process serves many scenarios, since a JVM is slow to start.
func (r *runner) tell(t *testing.T, command map[string]any) {
	t.Helper()
	if r.process == nil {
		r.process = exec.CommandContext(context.Background(), r.command[0], r.command[1:]...)
		r.process.Stderr = os.Stderr
		r.input, r.output = drive.Must(r.process.StdinPipe())(t), bufio.NewScanner(drive.Must(r.process.StdoutPipe())(t))
		require.NoError(t, r.process.Start())
	}
	require.NoError(t, json.NewEncoder(r.input).Encode(command))
}

func (r *runner) hear(t *testing.T) string {
	t.Helper()
	process := r.process.Process
	defer time.AfterFunc(2*time.Minute, func() { _ = process.Kill() }).Stop()
	require.True(t, r.output.Scan(), "the runner ended, or did not answer")
	return r.output.Text()
}

func (r *runner) kill() {
	if r.process != nil {
		_ = r.process.Process.Kill()
		_ = r.process.Wait()
		r.process = nil
	}
}
