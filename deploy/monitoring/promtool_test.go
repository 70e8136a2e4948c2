//go:build promtool

package monitoring

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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

func dashboardQueries(t *testing.T) (queries []string) {
	t.Helper()
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(Dashboard, "$__rate_interval", "1m")), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

func saved(t *testing.T, content map[string]any) (path string) {
	t.Helper()
	text, err := json.Marshal(content)
	require.NoError(t, err)
	path = filepath.Join(t.TempDir(), "file.yaml")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	return path
}

func TestTheDashboardsQueriesParse(t *testing.T) {
	var rules []map[string]string
	for _, query := range dashboardQueries(t) {
		rules = append(rules, map[string]string{"record": "panel", "expr": query})
	}
	promtool(t, "check", "rules", "--lint=none", saved(t, map[string]any{"groups": []any{map[string]any{"name": "dashboard", "rules": rules}}}))
}

// Every worker reports the ledger's figures, and Kubernetes gives each of them labels of its own besides instance.
func TestTheDashboardShowsTheSameWithTwoPodsAsWithOne(t *testing.T) {
	metric := regexp.MustCompile(`wonjang_[a-z_]+`)
	ofEachProcess := regexp.MustCompile(`rate\(|increase\(|wonjang_(ready|requests_held|rate_limits_shared|clock_difference_seconds)`)
	var cases []any
	for _, query := range slices.DeleteFunc(dashboardQueries(t), ofEachProcess.MatchString) {
		var series []any
		for _, pod := range []string{"a", "b"} {
			series = append(series, map[string]string{"series": fmt.Sprintf(`%s{instance=%q, pod=%[2]q, node=%[2]q}`, metric.FindString(query), pod), "values": "7"})
		}
		cases = append(cases, map[string]any{"interval": "1m", "input_series": series, "promql_expr_test": []any{map[string]any{
			"expr":      fmt.Sprintf(`count((%s) == (%s))`, query, metric.ReplaceAllString(query, `$0{pod="a"}`)),
			"eval_time": "0m", "exp_samples": []any{map[string]any{"value": 1}},
		}}})
	}
	require.NotEmpty(t, cases)
	promtool(t, "test", "rules", saved(t, map[string]any{"tests": cases}))
}
