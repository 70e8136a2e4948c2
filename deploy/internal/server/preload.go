package server

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

//go:embed shim/falseclock.c
var falseClockShim string

// AllowFalseClock has the server, from its next start, move its clock by what the returned
// file holds. Where that cannot be, the error is errors.ErrUnsupported.
func (p *Postgres) AllowFalseClock(ctx context.Context) (file string, err error) {
	return filepath.Join(p.dir.Name(), "clock"), p.preload(ctx, "falseclock.so", falseClockShim)
}

// preload builds a library from C source, and has the server load it from its next start.
func (p *Postgres) preload(ctx context.Context, library, source string) error {
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS != "linux" {
		return fmt.Errorf("%s needs Linux and a C compiler: %w", library, errors.ErrUnsupported)
	}
	built := filepath.Join(p.dir.Name(), library)
	compile := exec.CommandContext(ctx, "cc", "-shared", "-fPIC", "-o", built, "-x", "c", "-", "-ldl")
	compile.Stdin = strings.NewReader(source)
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
