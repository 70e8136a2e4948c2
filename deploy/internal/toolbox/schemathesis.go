package toolbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

const schemathesisVersion = "4.32.5"

// Schemathesis returns the path of the API fuzzer, which python3 installs from PyPI.
func (t Toolbox) Schemathesis(ctx context.Context) (string, error) {
	unlock, err := t.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	env := filepath.Join(t.Dir, "schemathesis-"+schemathesisVersion)
	program := filepath.Join(env, "bin", "schemathesis")
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	fmt.Fprintf(t.Progress, "Installing Schemathesis into %s\n", env)
	if err := run(ctx, "python3", "-m", "venv", "--clear", env); err != nil {
		return "", err
	}
	return program, run(ctx, filepath.Join(env, "bin", "pip"), "install", "--quiet", "schemathesis=="+schemathesisVersion)
}
