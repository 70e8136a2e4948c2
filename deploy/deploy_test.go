//go:build long

// Package deploy_test reads the Compose file and the chart with their own tools, and holds them
// to the programs. The tests with the build tag deploy go further, and run what is shipped.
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
	return outputOf(t, exec.CommandContext(t.Context(), program, args...))
}

func outputOf(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", cmd, printed, &complaints)
	return printed
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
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
		Ingress  []struct{ Ports []struct{ Port string } }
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

const chart = "helm/wonjang"

func render(t *testing.T, args ...string) (all []manifest) {
	t.Helper()
	text := output(t, must(tools().Helm(t.Context()))(t), append([]string{"template", "wonjang", chart}, args...)...)
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var m manifest
		err := documents.Decode(&m)
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		all = append(all, m)
	}
}

func TestLongTheChartOpensOnlyWhatItIsToldTo(t *testing.T) {
	open := func(args ...string) (ports []string) {
		for _, m := range render(t, args...) {
			for _, rule := range m.Spec.Ingress {
				ports = append(ports, rule.Ports[0].Port)
			}
		}
		return ports
	}
	assert.Equal(t, []string{"customers"}, open())
	assert.Equal(t, []string{"customers", "operators"}, open("--set-json", `networkPolicy.operators=[{"ipBlock": {"cidr": "10.0.0.0/8"}}]`))
	assert.Empty(t, open("--set-json", `networkPolicy.customers=[]`))
}

func TestLongTheChartIgnoresNoValue(t *testing.T) {
	helm := must(tools().Helm(t.Context()))(t)
	for setting, complaint := range map[string]string{
		"networkPolicy.operator=x": "operator", "roles.write-api.replica=3": "replica", "image.tag=v1": "image", "settings.read.WONJANG_LISTEN=:1": "sets WONJANG_LISTEN itself",
	} {
		said, err := exec.CommandContext(t.Context(), helm, "template", "wonjang", chart, "--set", setting).CombinedOutput()
		require.Error(t, err, setting)
		assert.Contains(t, string(said), complaint)
	}
	for _, m := range render(t, "--set-json", `settings.read={"WONJANG_MAX_STREAMS": 2000000, "WONJANG_KAFKA_BROKERS": "other:9092", "WONJANG_KAFKA_TLS": false}`, "--set", "settings.both.WONJANG_KAFKA_TLS=true") {
		if m.Kind == "ConfigMap" && m.Metadata.Name == "read-service" {
			assert.Subset(t, m.Data, map[string]string{"WONJANG_MAX_STREAMS": "2000000", "WONJANG_KAFKA_BROKERS": "other:9092", "WONJANG_KAFKA_TLS": "false"})
		}
	}
}

func TestLongTheChartFitsThePrograms(t *testing.T) {
	var workloads []manifest
	var budgets, roles []string
	// The Secrets are the deployer's, with what the manual says to put in them.
	variablesIn := map[string][]string{
		"migrate": {"WONJANG_OWNER_DATABASE_URL"}, "write-service": {"WONJANG_DATABASE_URL", "WONJANG_REDIS_URL"}, "read-service": {"WONJANG_DATABASE_URL", "WONJANG_REDIS_URL"},
	}
	for _, m := range render(t, "--set", "secrets.tls=tls") {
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
