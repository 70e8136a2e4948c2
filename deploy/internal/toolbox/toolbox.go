// Package toolbox finds the servers that the sandbox runs, and installs those
// that are missing.
package toolbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Toolbox is a folder to install into.
type Toolbox struct {
	Dir      string
	Progress io.Writer
}

// need is a program, and how to get it.
type need struct {
	what  string   // for people
	conda []string // packages on conda-forge, if it has them
	apt   []string // Debian's packages
	env   string   // the conda environment to create
	find  func() (path string, found bool)
}

// ensure returns where a program is, after installing it if need be.
func (t Toolbox) ensure(ctx context.Context, n need) (string, error) {
	unlock, err := t.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	// An installation that was interrupted is not to be trusted.
	unfinished := filepath.Join(t.Dir, filepath.Base(n.env)+".unfinished")
	if _, err := os.Stat(unfinished); err != nil {
		if path, found := n.find(); found {
			return path, nil
		}
	}
	if err := os.WriteFile(unfinished, nil, 0o600); err != nil {
		return "", err
	}
	err = t.install(ctx, n)
	if ctx.Err() == nil {
		_ = os.Remove(unfinished)
	}
	if err == nil {
		if path, found := n.find(); found {
			return path, nil
		}
		err = fmt.Errorf("what was installed is not %s", n.what)
	}
	otherWay := ", or install micromamba"
	if len(n.conda) == 0 {
		otherWay = ","
	}
	return "", fmt.Errorf("%w.\nInstall %s and put it on PATH (on Debian: apt-get install %s)%s and run this again",
		err, n.what, strings.Join(n.apt, " "), otherWay)
}

// fromConda is ensure for a program that only conda-forge has.
func (t Toolbox) fromConda(ctx context.Context, program, folder, condaPackage string) (string, error) {
	env := filepath.Join(t.Dir, folder)
	find := first(program, env)
	if _, found := find(); !found && !onPath("micromamba") {
		return "", fmt.Errorf("%s is missing: put it on PATH, or install micromamba and run this again", program)
	}
	return t.ensure(ctx, need{what: program, conda: []string{condaPackage}, apt: []string{program}, env: env, find: find})
}

func (t Toolbox) create() error {
	return os.MkdirAll(t.Dir, 0o755) //nolint:gosec // PostgreSQL's user runs programs from here
}

// lock lets test packages that run side by side install each thing once.
func (t Toolbox) lock(ctx context.Context) (unlock func(), err error) {
	if err := t.create(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(t.Dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", t.Dir, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func (t Toolbox) install(ctx context.Context, n need) error {
	switch {
	case len(n.conda) > 0 && onPath("micromamba"):
		fmt.Fprintf(t.Progress, "Installing %s from conda-forge into %s\n", n.what, n.env)
		if err := os.RemoveAll(n.env); err != nil {
			return err
		}
		err := run(ctx, append([]string{
			"sh", "-c", `umask 022 && exec "$@"`, "sh", // PostgreSQL may run as another user
			"micromamba", "create", "--yes", "--quiet", "--root-prefix", filepath.Join(filepath.Dir(n.env), "mamba"),
			"--prefix", n.env, "--override-channels", "--channel", "conda-forge",
		}, n.conda...)...)
		if err != nil {
			_ = os.RemoveAll(n.env) // or the next run would take half an installation for a whole one
		}
		return err
	case onPath("apt-get") && (os.Geteuid() == 0 || run(ctx, "sudo", "--non-interactive", "true") == nil):
		fmt.Fprintf(t.Progress, "Installing %s with apt\n", n.what)
		apt := []string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"}
		if os.Geteuid() != 0 {
			apt = append([]string{"sudo", "--non-interactive"}, apt...)
		}
		// One broken source fails the update, and need not be the one that has the package.
		updateErr := run(ctx, append(apt, "update")...)
		if err := run(ctx, append(append(apt, "install", "--no-install-recommends"), n.apt...)...); err != nil {
			return errors.Join(updateErr, err)
		}
		return nil
	case len(n.conda) == 0:
		return fmt.Errorf("%s: missing, and there is no apt with the right to use it", n.what)
	}
	return fmt.Errorf("%s is missing, and there is no micromamba, nor apt with the right to use it", n.what)
}

func run(ctx context.Context, argv ...string) error {
	if output, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, output[max(0, len(output)-2000):])
	}
	return nil
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// candidates returns where a program is: in a conda environment, then on PATH,
// then at any of the patterns. Links are followed.
func candidates(program, env string, patterns ...string) []string {
	paths := []string{filepath.Join(env, "bin", program), program}
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		paths = append(paths, matches...)
	}
	var found []string
	for _, path := range paths {
		path, err := exec.LookPath(path)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err == nil {
			found = append(found, path)
		}
	}
	return found
}

// first returns a need's find, for a program of which any version will do.
func first(program, env string) func() (string, bool) {
	return func() (string, bool) {
		if found := candidates(program, env); len(found) > 0 {
			return found[0], true
		}
		return "", false
	}
}
