// Package part runs the processes that make up a sandbox, and can kill, stop,
// pause and restart each. It only ever signals processes that it started.
package part

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	startBudget = 2 * time.Minute
	stopBudget  = 20 * time.Second
	pollEvery   = 25 * time.Millisecond
)

// State is what a part is doing.
type State string

// The states.
const (
	Running State = "running"
	Paused  State = "paused"
	Stopped State = "stopped"
)

// Part is one server.
type Part struct {
	Name    string
	Address string
	LogPath string

	Command    func() *exec.Cmd
	Ready      func(context.Context) error
	StopSignal syscall.Signal // SIGTERM if zero

	mu     sync.Mutex
	cmd    *exec.Cmd
	exited chan struct{}
	paused bool
}

// Status returns the part's state, and its process id unless it is stopped.
func (p *Part) Status() (state State, pid int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case !p.alive():
		return Stopped, 0
	case p.paused:
		return Paused, p.cmd.Process.Pid
	}
	return Running, p.cmd.Process.Pid
}

func (p *Part) alive() bool {
	if p.cmd == nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Start starts or resumes the part, and waits until it is ready.
func (p *Part) Start(ctx context.Context) error {
	p.Resume()
	exited, err := p.launch()
	if err != nil {
		return fmt.Errorf("start %s: %w", p.Name, err)
	}
	ctx, cancel := context.WithTimeout(ctx, startBudget)
	defer cancel()
	for {
		if err = p.Ready(ctx); err == nil {
			return nil
		}
		select {
		case <-exited:
			return fmt.Errorf("%s stopped while starting. The end of %s:\n%s", p.Name, p.LogPath, p.logTail())
		case <-ctx.Done():
			return fmt.Errorf("%s did not become ready (see %s): %w", p.Name, p.LogPath, errors.Join(ctx.Err(), err))
		case <-time.After(pollEvery):
		}
	}
}

func (p *Part) launch() (exited <-chan struct{}, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.alive() {
		return p.exited, nil
	}
	log, err := os.OpenFile(p.LogPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := p.Command()
	cmd.Stdout, cmd.Stderr = log, log
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true // Ctrl-C reaches only the sandbox, which stops its parts in order
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(done)
	}()
	p.cmd, p.exited, p.paused = cmd, done, false
	return done, nil
}

func (p *Part) logTail() string {
	log, _ := os.ReadFile(p.LogPath)
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-15):], "\n")
}

// Stop asks the part to shut down, and kills it if it has not in 20 s.
func (p *Part) Stop() {
	p.Resume()
	p.mu.Lock()
	alive, cmd, exited := p.alive(), p.cmd, p.exited
	p.mu.Unlock()
	if !alive {
		return
	}
	signal := p.StopSignal
	if signal == 0 {
		signal = syscall.SIGTERM
	}
	_ = cmd.Process.Signal(signal)
	select {
	case <-exited:
	case <-time.After(stopBudget):
		p.Kill()
	}
}

// Kill is kill -9, of the part and its children.
func (p *Part) Kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.alive() {
		return
	}
	p.signalAll(syscall.SIGSTOP) // so that it starts no child that would be missed
	children := p.signalAll(syscall.SIGKILL)
	<-p.exited
	// PostgreSQL will not start while an old backend still has its shared memory.
	for deadline := time.Now().Add(stopBudget); slices.ContainsFunc(children, isRunning) && time.Now().Before(deadline); {
		time.Sleep(pollEvery)
	}
}

func isRunning(child *process.Process) bool {
	status, err := child.Status()
	return err == nil && !slices.Contains(status, process.Zombie)
}

// Pause freezes the part. Its connections stay open, and nothing answers.
func (p *Part) Pause() { p.setPaused(true, syscall.SIGSTOP) }

// Resume ends a pause.
func (p *Part) Resume() { p.setPaused(false, syscall.SIGCONT) }

func (p *Part) setPaused(paused bool, signal syscall.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.alive() && p.paused != paused {
		p.signalAll(signal)
		p.paused = paused
	}
}

// signalAll looks for the children one by one, because PostgreSQL's backends
// leave its process group.
func (p *Part) signalAll(signal syscall.Signal) []*process.Process {
	if signal == syscall.SIGSTOP {
		_ = p.cmd.Process.Signal(signal)
	}
	children, _ := (&process.Process{Pid: int32(p.cmd.Process.Pid)}).Children() //nolint:gosec // a pid fits
	for _, child := range children {
		_ = child.SendSignal(signal)
	}
	_ = p.cmd.Process.Signal(signal)
	return children
}
