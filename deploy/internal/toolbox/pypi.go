package toolbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// fromPyPI returns the path of a program in a virtual environment of its own, which it makes unless that is there.
func (t Toolbox) fromPyPI(ctx context.Context, python, env, program, requirement string) (string, error) {
	unlock, err := t.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(env, "bin", program)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	fmt.Fprintf(t.Progress, "Installing %s from PyPI into %s\n", program, env)
	if err := run(ctx, python, "-m", "venv", "--clear", env); err != nil {
		return "", err
	}
	return path, run(ctx, filepath.Join(env, "bin", "pip"), "install", "--quiet", requirement)
}
