package toolbox

import (
	"context"
	"errors"
	"path/filepath"
)

// K6 returns the path of k6, which Debian does not package.
func (t Toolbox) K6(ctx context.Context) (string, error) {
	env := filepath.Join(t.Dir, "k6")
	find := first("k6", env)
	if _, found := find(); !found && !onPath("micromamba") {
		return "", errors.New("k6 is missing: put it on PATH, or install micromamba and run this again")
	}
	return t.ensure(ctx, need{what: "k6", conda: []string{"k6"}, apt: []string{"k6"}, env: env, find: find})
}
