//go:build long && deploy

package deploy_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
)

const imagesUser = 10001

func TestShippedImagesRunAsTheirUser(t *testing.T) {
	require.Zero(t, os.Geteuid(), "this needs root")
	storage, archives := t.TempDir(), t.TempDir()
	buildah := func(store string, args ...string) []string {
		return append([]string{
			must(tools().Buildah(t.Context()))(t), "--storage-driver=vfs", "--root", filepath.Join(storage, store), "--runroot", filepath.Join(storage, store+"-run"),
		}, args...)
	}
	run := func(argv []string) string { return strings.TrimSpace(string(output(t, argv[0], argv[1:]...))) }
	run([]string{"make", "-C", testbed.Root(), "images", "VERSION=1.2.3", "IMAGES=" + archives, "BUILDAH=" + strings.Join(buildah("built"), " ")})

	dir, containers := openFolder(t, imagesUser), map[string][]string{}
	for _, program := range []string{sandbox.WriteProgram, sandbox.ReadProgram} { // from the archives alone
		containers[program] = buildah("loaded", "run", "--isolation=chroot", "--volume", dir+":"+dir,
			run(buildah("loaded", "from", "--quiet", "oci-archive:"+filepath.Join(archives, program+".tar"))))
	}
	launch := func(program string, variables []string, args ...string) *exec.Cmd {
		argv, container := containers[program][:len(containers[program])-1], containers[program][len(containers[program])-1]
		cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
		for _, variable := range variables {
			cmd.Args = append(cmd.Args, "--env", variable)
		}
		cmd.Args = append(append(cmd.Args, container, program), args...)
		return cmd
	}
	assert.Contains(t, string(outputOf(t, launch(sandbox.ReadProgram, nil, "--version"))), "read-service 1.2.3")

	database := testbed.NewDatabase(t)
	outputOf(t, launch(sandbox.WriteProgram, []string{"WONJANG_OWNER_DATABASE_URL=" + database.OwnerURL}, "migrate"))
	outputOf(t, launch(sandbox.WriteProgram, nil, "init", "--database-url", database.WriterURL, "--keys-dir", "/var/lib/wonjang/keys")) // which is the user's to write
	bank := install(t, launch, dir, database)
	bank.requireWorks(t)

	for _, service := range bank.services {
		_, pid := service.Status()
		running := &process.Process{Pid: int32(pid)}
		for must(running.Name())(t) != service.Name { // buildah starts it through helpers
			running = must(running.Children())(t)[0]
		}
		assert.EqualValues(t, imagesUser, must(running.Uids())(t)[1], service.Name)
	}
}
