package server

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

//go:embed shim/fulldisk.c
var fullDiskShim string

// AllowFullDisk builds a library that can make the server's disk seem full, and has the
// server load it from its next start. Where that cannot be, the error is errors.ErrUnsupported.
func (p *Postgres) AllowFullDisk(ctx context.Context) error {
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS != "linux" {
		return fmt.Errorf("a full disk needs Linux and a C compiler: %w", errors.ErrUnsupported)
	}
	const library = "fulldisk.so"
	built := filepath.Join(p.dir.Name(), library)
	compile := exec.CommandContext(ctx, "cc", "-shared", "-fPIC", "-o", built, "-x", "c", "-", "-ldl")
	compile.Stdin = strings.NewReader(fullDiskShim)
	if output, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", library, err, output)
	}
	plain := p.Command
	p.Command = func() *exec.Cmd {
		const preload = "LD_PRELOAD="
		cmd := plain()
		if at := slices.IndexFunc(cmd.Env, func(setting string) bool { return strings.HasPrefix(setting, preload) }); at >= 0 {
			cmd.Env[at] += ":" + p.path(library)
		} else {
			cmd.Env = append(cmd.Env, preload+p.path(library))
		}
		return cmd
	}
	return giveToPostgres(built)
}

// FillDisk keeps the server's tables from growing, until free is called.
func (p *Postgres) FillDisk() (free func() error, err error) { return p.fill("full-tables") }

// FillWALDisk keeps the server from writing WAL, at which it panics, until free is called.
func (p *Postgres) FillWALDisk() (free func() error, err error) { return p.fill("full-wal") }

func (p *Postgres) fill(sign string) (free func() error, err error) {
	path := filepath.Join(p.dir.Name(), sign)
	return func() error { return os.Remove(path) }, os.WriteFile(path, nil, 0o600)
}
