package monitoring

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

func TestEveryAlertHasItsCasesAndItsSectionOfTheRunbook(t *testing.T) {
	var file struct {
		Groups []struct {
			Rules []struct {
				Alert       string
				Annotations map[string]string
			}
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(Alerts), &file))
	cases, err := os.ReadFile("alerts_test.yaml")
	require.NoError(t, err)
	runbook, err := os.ReadFile("../../docs/operate/runbook.md")
	require.NoError(t, err)

	require.Len(t, file.Groups, 1)
	rules := file.Groups[0].Rules
	assert.Len(t, rules, strings.Count(string(runbook), "\n## "))
	for _, rule := range rules {
		assert.Equal(t, "docs/operate/runbook.md#"+strings.ToLower(rule.Alert), rule.Annotations["runbook"])
		assert.Contains(t, string(runbook), "\n## "+rule.Alert+"\n")
		assert.Contains(t, string(cases), "name: "+rule.Alert+" fires\n")
		assert.Contains(t, string(cases), "name: "+rule.Alert+" is quiet\n")
	}
}
