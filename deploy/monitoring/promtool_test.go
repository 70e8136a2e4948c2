//go:build promtool

package monitoring

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func promtool(t *testing.T, args ...string) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), testbed.Promtool(t), args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestAlertsFireWhenTheyShould(t *testing.T) {
	promtool(t, "check", "config", "prometheus.yaml")
	promtool(t, "test", "rules", "alerts_test.yaml")
}

func TestTheDashboardsQueriesParse(t *testing.T) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(Dashboard, "$__rate_interval", "1m")), &dashboard))
	var rules []map[string]string
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			rules = append(rules, map[string]string{"record": "panel", "expr": target.Expr})
		}
	}
	require.NotEmpty(t, rules)
	asRules, err := json.Marshal(map[string]any{"groups": []any{map[string]any{"name": "dashboard", "rules": rules}}})
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "rules.yaml")
	require.NoError(t, os.WriteFile(path, asRules, 0o600))
	promtool(t, "check", "rules", "--lint=none", path)
}
