//go:build long

package deploy_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
)

// launcher returns a command that runs one of the services' programs, with some variables, wherever it is installed.
type launcher func(program string, variables []string, args ...string) *exec.Cmd

func inFolder(programs string) launcher {
	return func(program string, variables []string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(context.Background(), filepath.Join(programs, program), args...)
		cmd.Env = variables
		return cmd
	}
}

// installation is the two services, as a deployer runs them.
type installation struct {
	*sandbox.Bank // only for its clients
	services      []*part.Part
}

// install makes the keys and two operators, and starts both services. They keep their files in dir.
func install(t *testing.T, launch launcher, dir string, database testbed.Database) installation {
	t.Helper()
	at := sandbox.Addresses{
		Write: testbed.FreeAddress(t), Ops: testbed.FreeAddress(t), WriteMetrics: testbed.FreeAddress(t), Read: testbed.FreeAddress(t), ReadMetrics: testbed.FreeAddress(t),
	}
	i := installation{Bank: &sandbox.Bank{Config: sandbox.Config{Dir: t.TempDir(), Addresses: at}}}
	policy := filepath.Join(dir, "policy.yaml")
	require.NoError(t, os.WriteFile(policy, must(os.ReadFile("sandbox/policy.yaml"))(t), 0o644))
	writer := []string{"WONJANG_DATABASE_URL=" + database.WriterURL, "WONJANG_KEYS_DIR=" + filepath.Join(dir, "keys")}
	for _, name := range []string{"maker", "checker"} {
		token := outputOf(t, launch(sandbox.WriteProgram, writer, "init", "--operator", name))
		i.Operators = append(i.Operators, sandboxclient.Operator{Name: name, Token: strings.TrimSpace(string(token))})
	}

	name := strings.ReplaceAll(t.Name(), "/", "-")
	common := []string{"--drain-delay=0s", "--kafka-brokers", testbed.Kafka(t).Address, "--topic", name, "--redis-url", "redis://" + testbed.NewRedis(t).Address}
	serve := func(program, metrics string, variables []string, flags ...string) {
		service := &part.Part{
			Name: program, LogPath: filepath.Join(i.Dir, program+".log"),
			Command: func() *exec.Cmd {
				return launch(program, variables, append(append(flags, "--metrics-listen", metrics), common...)...)
			},
			Ready: func(context.Context) error { return launch(program, nil, "probe", "http://"+metrics+"/readyz").Run() },
		}
		t.Cleanup(func() {
			if service.Stop(); t.Failed() {
				t.Logf("%s", must(os.ReadFile(service.LogPath))(t))
			}
		})
		require.NoError(t, service.Start(t.Context()))
		i.services = append(i.services, service)
	}
	serve(sandbox.WriteProgram, at.WriteMetrics, writer, "serve", "--listen", at.Write, "--ops-listen", at.Ops, "--policy-file", policy, "--checkpoints-dir", filepath.Join(dir, "checkpoints"))
	serve(sandbox.ReadProgram, at.ReadMetrics, []string{"WONJANG_DATABASE_URL=" + database.ReaderURL},
		"serve", "--listen", at.Read, "--token-public-key", filepath.Join(dir, "keys", "token-public.pem"), "--consumer-group", name)
	return i
}

// requireWorks has a customer pay another, and read their new balance from Redis.
func (i installation) requireWorks(t *testing.T) {
	t.Helper()
	ctx := t.Context()
	people := must(i.AddCustomers(ctx, sandboxclient.NewCustomers{Balance: 1000, Count: new(2)}))(t)
	app := client.NewApp(client.Config{WriteURL: "http://" + i.Addresses.Write, Device: must(sandbox.DeviceOf(people[0]))(t)})
	must(app.Send(ctx, client.NewKey(), writeclient.TransferRequest{
		SourceAccountID: people[0].AccountID, Amount: 300, Currency: "KRW",
		Destination: writeclient.Destination{BankCode: people[1].BankCode, AccountNumber: people[1].AccountNumber},
	}))(t)
	balances := must(readclient.NewClientWithResponses("http://" + i.Addresses.Read))(t)
	eventually(t, func(c *assert.CollectT) {
		read, err := balances.GetBalanceWithResponse(ctx, people[1].AccountID, nil, client.Bearer(people[1].Token))
		require.NoError(c, err)
		require.NotNil(c, read.JSON200, "%s", read.Body)
		assert.EqualValues(c, 1300, read.JSON200.AvailableBalance)
		assert.Equal(c, readclient.BalanceSourceProjection, read.JSON200.Source)
	})
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, time.Minute, 200*time.Millisecond)
}

// openFolder returns a folder that another user owns, and can reach.
func openFolder(t *testing.T, owner int) string {
	t.Helper()
	dir := must(os.MkdirTemp("", "wonjang-deploy-"))(t) //nolint:usetesting // only its maker can reach a test's own folder
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	if os.Geteuid() == 0 {
		require.NoError(t, os.Chown(dir, owner, owner))
	}
	return dir
}
