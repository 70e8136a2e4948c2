//go:build long

// Package deploy_test reads the Compose file and the manifests with their own tools,
// and holds them to the programs. It starts no container.
package deploy_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/wonjang/wonjang/deploy/internal/toolbox"
	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func tools() toolbox.Toolbox {
	return toolbox.Toolbox{Dir: filepath.Join(testbed.Root(), ".tools"), Progress: os.Stderr}
}

func output(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = os.Stderr
	printed, err := cmd.Output()
	require.NoError(t, err)
	return printed
}

// checkSettings fails unless a command takes every one of the flags and variables, and is given all that it requires.
func checkSettings(t *testing.T, program string, args, variables []string) {
	t.Helper()
	help := string(output(t, filepath.Join(testbed.Programs(t), program), args[0], "--help"))
	given := strings.Join(variables, " ")
	for _, variable := range variables {
		assert.Contains(t, help, "($"+variable+")", "%s %s", program, args[0])
	}
	for _, arg := range args[1:] {
		flag, _, _ := strings.Cut(arg, "=")
		assert.Contains(t, help, flag+"=")
	}
	usage, _, _ := strings.Cut(help, "\n\n")
	for _, required := range regexp.MustCompile(`--([a-z-]+)=`).FindAllStringSubmatch(usage, -1) {
		assert.Contains(t, given, "WONJANG_"+strings.ToUpper(strings.ReplaceAll(required[1], "-", "_")), "%s %s", program, args[0])
	}
}

func TestLongTheComposeFileFitsThePrograms(t *testing.T) {
	compose, err := tools().Compose(t.Context())
	require.NoError(t, err)
	var file struct {
		Services map[string]struct {
			Build       struct{ Target string }
			Environment map[string]string
			Ports       []struct {
				HostIP string `yaml:"host_ip"`
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(output(t, compose, "--file", "containers/compose.yaml", "config"), &file))

	for name, command := range map[string]string{"migrate": "migrate", "keys": "init", "write-service": "serve", "read-service": "serve"} {
		var variables []string
		for variable := range file.Services[name].Environment {
			variables = append(variables, variable)
		}
		checkSettings(t, file.Services[name].Build.Target, []string{command}, variables)
	}
	for name, service := range file.Services {
		for _, port := range service.Ports {
			assert.Equal(t, "127.0.0.1", port.HostIP, name)
		}
	}
}

type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Template struct {
			Spec struct {
				Containers []struct {
					Image   string
					Args    []string
					EnvFrom []map[string]struct{ Name string } `yaml:"envFrom"`
					Rest    map[string]any                     `yaml:",inline"`
				}
			}
		}
	}
}

func TestLongTheManifestsFitThePrograms(t *testing.T) {
	kubectl, err := tools().Kubectl(t.Context())
	require.NoError(t, err)
	var workloads []manifest
	var budgets, roles []string
	// The Secrets are the deployer's, with what the manual says to put in them.
	variablesIn := map[string][]string{"migrate": {"WONJANG_OWNER_DATABASE_URL"}, "write-service": {"WONJANG_DATABASE_URL"}, "read-service": {"WONJANG_DATABASE_URL", "WONJANG_REDIS_URL"}}
	for documents := yaml.NewDecoder(bytes.NewReader(output(t, kubectl, "kustomize", "kubernetes"))); ; {
		var m manifest
		err := documents.Decode(&m)
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		switch m.Kind {
		case "Deployment", "Job":
			workloads = append(workloads, m)
		case "PodDisruptionBudget":
			budgets = append(budgets, m.Metadata.Name)
		}
		for variable := range m.Data {
			variablesIn[m.Metadata.Name] = append(variablesIn[m.Metadata.Name], variable)
		}
	}

	for _, m := range workloads {
		require.Len(t, m.Spec.Template.Spec.Containers, 1)
		container := m.Spec.Template.Spec.Containers[0]
		program, _, _ := strings.Cut(filepath.Base(container.Image), ":")
		var variables []string
		for _, source := range container.EnvFrom {
			variables = append(variables, variablesIn[source["configMapRef"].Name+source["secretRef"].Name]...)
		}
		checkSettings(t, program, container.Args, variables)
		if m.Kind == "Deployment" {
			roles = append(roles, program+" "+container.Args[1])
			assert.Contains(t, budgets, m.Metadata.Name)
			assert.Contains(t, container.Rest, "readinessProbe")
			assert.Contains(t, container.Rest, "livenessProbe")
		}
	}
	assert.ElementsMatch(t, []string{
		"write-service --roles=api", "write-service --roles=ops", "write-service --roles=relay", "write-service --roles=worker",
		"read-service --roles=api", "read-service --roles=projector",
	}, roles)
}
