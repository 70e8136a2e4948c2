package toolbox

import (
	"context"
	"path/filepath"
)

// Promtool returns the path of Prometheus's checker of rules.
func (t Toolbox) Promtool(ctx context.Context) (string, error) {
	env := filepath.Join(t.Dir, "prometheus")
	return t.ensure(ctx, need{what: "promtool", conda: []string{"prometheus"}, apt: []string{"prometheus"}, env: env, find: first("promtool", env)})
}
