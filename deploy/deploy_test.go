//go:build long

// Package deploy_test reads the Compose file and the chart with their own tools, and holds them
// to the programs. The tests with the build tag deploy go further, and run what is shipped.
package deploy_test

import (
	"bytes"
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
