package toolbox

import (
	"context"
	"path/filepath"
)

const schemathesisVersion = "4.32.5"

// Schemathesis returns the path of the API fuzzer, which python3 installs from PyPI.
func (t Toolbox) Schemathesis(ctx context.Context) (string, error) {
	return t.fromPyPI(ctx, "python3", filepath.Join(t.Dir, "schemathesis-"+schemathesisVersion), "schemathesis", "schemathesis=="+schemathesisVersion)
}
