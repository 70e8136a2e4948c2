//go:build clients

package clients_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
)

// An installer puts a client in a project outside the checkout, as docs/integrate/clients.md says
// to, and builds that language's runner there. It returns the command that starts the runner.
type installer func(t *testing.T, project string) []string

var contracts = filepath.Join(testbed.Root(), "contracts")

func installGo(t *testing.T, project string) []string {
	run(t, project, "go", "mod", "init", "example.com/runner")
	run(t, project, "go", "mod", "edit", "-replace", "github.com/wonjang/wonjang/contracts="+contracts, "-require", "github.com/wonjang/wonjang/contracts@v0.0.0")
	run(t, project, "env", "GOWORK=off", "go", "build", "-mod=mod", "-o", "runner")
	return []string{filepath.Join(project, "runner")}
}

func installTypeScript(t *testing.T, project string) []string {
	source := filepath.Join(contracts, "typescript")
	archive := run(t, source, "npm", "pack", "--silent", "--pack-destination", project)
	require.NoError(t, os.WriteFile(filepath.Join(project, "package.json"), []byte(`{"type": "module"}`), 0o600))
	run(t, project, "npm", "install", "--prefer-offline", "./"+archive)
	run(t, project, filepath.Join(source, "node_modules", ".bin", "tsc"), "--strict", "--skipLibCheck", "--module", "nodenext",
		"--typeRoots", filepath.Join(source, "node_modules", "@types"), "--types", "node", "runner.ts")
	return []string{"node", filepath.Join(project, "runner.js")}
}

func installKotlin(t *testing.T, project string) []string {
	maven := func(folder string, goals ...string) {
		run(t, folder, append([]string{"mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local=" + filepath.Join(testbed.Root(), ".tools", "maven")}, goals...)...)
	}
	source := filepath.Join(contracts, "kotlin")
	require.NoError(t, os.RemoveAll(filepath.Join(source, "target")))
	maven(source, "install")
	maven(project, "kotlin:compile", "dependency:copy-dependencies")
	classes := filepath.Join(project, "target", "classes") + ":" + filepath.Join(project, "target", "dependency", "*")
	return []string{"java", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp", classes, "RunnerKt"}
}

func run(t *testing.T, folder string, command ...string) string {
	t.Helper()
	program := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var complaints strings.Builder
	program.Dir, program.Stderr = folder, &complaints
	output, err := program.Output()
	require.NoError(t, err, "%s\n%s%s", command, output, &complaints)
	return strings.TrimSpace(string(output))
}
