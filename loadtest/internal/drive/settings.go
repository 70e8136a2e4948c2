package drive

import (
	"os/exec"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// RestartWith gives a service more environment variables, each name=value, from now on.
func (b Bank) RestartWith(service *sandbox.Part, settings ...string) {
	b.t.Helper()
	service.Stop()
	before := service.Command
	service.Command = func() *exec.Cmd {
		cmd := before()
		cmd.Env = append(cmd.Env, settings...)
		return cmd
	}
	require.NoError(b.t, service.Start(b.t.Context()))
}
