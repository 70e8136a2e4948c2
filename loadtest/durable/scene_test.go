//go:build linux

// Package durable tests what the bank does when its database cannot keep a commit safe,
// and what it refuses to start with.
package durable

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const (
	unknown     = "503 outcome_unknown"
	unavailable = "503 unavailable"
	ready       = "200 OK"
	notReady    = "503 Service Unavailable"
)

type scene struct {
	drive.Bank
	t *testing.T
}

func on(t *testing.T, bank *sandbox.Bank) scene { return scene{drive.On(t, bank), t} }

func (s scene) exec(statements ...string) {
	s.t.Helper()
	for _, sql := range statements {
		require.NoError(s.t, s.Postgres.Exec(s.t.Context(), "wonjang", sql))
	}
}

func (s scene) await(outcome string, try func() string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Equal(c, outcome, try()) })
}

func (s scene) awaitMatch(pattern string, read func() string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Regexp(c, pattern, read()) })
}

func (s scene) readiness(address string) func() string {
	return func() string {
		request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, "http://"+address+"/readyz", nil)
		reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			return "no answer"
		}
		defer reply.Body.Close()
		return reply.Status
	}
}

func (s scene) awaitMetric(address, line string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) { assert.Regexp(c, `\n`+line+`\n`, drive.Metrics(c, address)) })
}

// logFromNow returns a function that reads what a part has logged since this call.
func (s scene) logFromNow(part *sandbox.Part) func() string {
	before := len(drive.Must(os.ReadFile(part.LogPath))(s.t))
	return func() string {
		log, _ := os.ReadFile(part.LogPath)
		return string(log[before:])
	}
}

// process is an instance of a service that is not expected to become ready.
type process struct {
	*exec.Cmd
	address, metrics, ops string
	exited                chan struct{}

	mu   sync.Mutex
	said bytes.Buffer
}

func (s scene) serve(program string, flags ...string) *process {
	s.t.Helper()
	p := &process{address: testbed.FreeAddress(s.t), metrics: testbed.FreeAddress(s.t), exited: make(chan struct{})}
	args := []string{"serve", "--listen", p.address, "--metrics-listen", p.metrics}
	if program == sandbox.WriteProgram {
		p.ops = testbed.FreeAddress(s.t)
		args = append(args, "--ops-listen", p.ops, "--network-listen", testbed.FreeAddress(s.t))
	}
	p.Cmd = s.Command(context.WithoutCancel(s.t.Context()), program, append(args, flags...)...)
	p.Stderr, p.SysProcAttr = p, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(s.t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	s.t.Cleanup(func() {
		p.kill()
		assert.NotContains(s.t, p.log(), "DATA RACE")
	})
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.exited
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.said.Write(text)
}

func (p *process) log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.said.String()
}

func (p *process) state() string {
	select {
	case <-p.exited:
		return p.ProcessState.String()
	default:
		return "running"
	}
}

// inRedis returns the record that the projection has of an account.
func (s scene) inRedis(account string) (record string) {
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Address, ReadTimeout: time.Minute})
	defer client.Close()
	for _, partition := range drive.Must(client.Keys(s.t.Context(), "*").Result())(s.t) {
		record += client.HGet(s.t.Context(), partition, account).Val()
	}
	return record
}
