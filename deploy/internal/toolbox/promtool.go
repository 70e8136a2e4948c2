package toolbox

import (
	"context"
	"path/filepath"
)

// Promtool returns the path of Prometheus's checker of rules. conda-forge's build of
// Prometheus lacks it, so it comes from apt or is already there.
func (t Toolbox) Promtool(ctx context.Context) (string, error) {
	env := filepath.Join(t.Dir, "prometheus")
	return t.ensure(ctx, need{what: "promtool", apt: []string{"prometheus"}, env: env, find: first("promtool", env)})
}
