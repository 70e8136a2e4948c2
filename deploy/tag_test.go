//go:build long && deploy

package deploy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
)

// It tags a clone of what is committed, and has git fetch that in place of the project's address.
func TestShippedTagCanBeInstalledByGo(t *testing.T) {
	const project, version = "github.com/wonjang/wonjang", "v0.99.0"
	origin, programs, app, dir := t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	goEnv := func(name string) string { return strings.TrimSpace(string(output(t, "go", "env", name))) }
	environment := append(os.Environ(),
		"GOWORK=off", "GOBIN="+programs, "GOPRIVATE="+project, "GOFLAGS=-modcacherw -trimpath",
		// A cache of its own keeps the made-up version out of the user's, from which the libraries come.
		"GOMODCACHE="+filepath.Join(dir, "modules"), "GOPROXY=file://"+goEnv("GOMODCACHE")+"/cache/download,"+goEnv("GOPROXY"), "GOSUMDB=off",
		"GIT_CONFIG_GLOBAL="+filepath.Join(dir, "gitconfig"))
	in := func(dir, program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, environment
		return string(outputOf(t, cmd))
	}
	for name, value := range map[string]string{
		"url.file://" + origin + ".insteadOf": "https://" + project, "user.name": "Test", "user.email": "test@bank.example", "safe.directory": "*",
	} {
		in(dir, "git", "config", "--global", name, value)
	}
	in(dir, "git", "clone", "--quiet", testbed.Root(), origin)
	in(origin, "make", "tag", "VERSION="+version)

	for _, program := range []string{"write-service/cmd/write-service", "read-service/cmd/read-service", "deploy/cmd/wonjang-sandbox"} {
		in(dir, "go", "install", project+"/"+program+"@"+version)
		assert.Contains(t, in(dir, filepath.Join(programs, filepath.Base(program)), "--version"), filepath.Base(program)+" "+version)
	}
	install(t, inFolder(programs), t.TempDir(), testbed.NewDatabase(t)).requireWorks(t)

	require.NoError(t, os.WriteFile(filepath.Join(app, "main.go"), []byte(`package main
		import "`+project+`/contracts/client"
		func main() { println(client.NewKey()) }`), 0o600))
	in(app, "go", "mod", "init", "app")
	in(app, "go", "get", project+"/contracts/client@"+version)
	in(app, "go", "run", ".")
	assert.NotContains(t, in(app, "go", "list", "-m", "all"), project+"/shared", "the client brings nothing of the services")
}
