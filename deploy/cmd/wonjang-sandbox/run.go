package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/shared/httpapi"
)

// Ten thousand customers take a while to sign up.
const requestBudget = 5 * time.Minute

type runCommand struct {
	Dir      string `default:".sandbox" type:"path" env:"SANDBOX_DIR" help:"The folder for data, keys and logs."`
	ToolsDir string `default:".tools" type:"path" help:"Where missing servers are installed."`
	Kafka    string `default:"kfake" enum:"kfake,apache" env:"KAFKA" help:"The embedded broker, or Apache Kafka."`

	WritePort        uint16 `default:"8080" help:"Port of the customer API."`
	ReadPort         uint16 `default:"8081" help:"Port of the balance API."`
	OpsPort          uint16 `default:"8082" help:"Port of the operator API."`
	SandboxPort      uint16 `default:"8090" help:"Port of the sandbox's own API."`
	WriteMetricsPort uint16 `default:"9080" help:"Port of the write service's metrics."`
	ReadMetricsPort  uint16 `default:"9081" help:"Port of the read service's metrics."`
}

func loopback(port uint16) string { return fmt.Sprintf("127.0.0.1:%d", port) }

func (c runCommand) Run(ctx context.Context, log *slog.Logger) error {
	err := c.run(ctx, log)
	if ctx.Err() != nil {
		fmt.Printf("\nStopped. The data stays in %s.\n", c.Dir)
		return nil //nolint:nilerr // whatever Ctrl-C cut short is no failure
	}
	return err
}

func (c runCommand) run(ctx context.Context, log *slog.Logger) error {
	if err := c.checkPorts(ctx); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	fmt.Printf("Starting Wonjang in %s\n", c.Dir)
	bank, err := sandbox.Start(ctx, sandbox.Config{
		Dir: c.Dir, ToolsDir: c.ToolsDir, ProgramsDir: filepath.Dir(self), Kafka: c.Kafka, Progress: os.Stdout,
		Addresses: sandbox.Addresses{
			Write: loopback(c.WritePort), Read: loopback(c.ReadPort), Ops: loopback(c.OpsPort),
			WriteMetrics: loopback(c.WriteMetricsPort), ReadMetrics: loopback(c.ReadMetricsPort),
		},
	})
	if err != nil {
		return err
	}
	defer bank.Stop()
	go bank.FollowClock(ctx)

	printAddresses(bank, c.SandboxPort)
	if err := bank.Demo(ctx, os.Stdout); err != nil && ctx.Err() == nil {
		// Someone may have frozen or emptied the demo account, and the bank is still of use.
		fmt.Printf("\nThe demo did not work: %v\nDelete %s for new demo customers.\n", err, filepath.Join(c.Dir, "demo.json"))
	}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(c.SandboxPort))
	if err != nil {
		return fmt.Errorf("--sandbox-port: %w", err)
	}
	app := httpapi.New(httpapi.Config{
		Log: log, OpenAPI: openapi.Sandbox, Budget: requestBudget, Ready: func(context.Context) error { return bank.AllRunning() },
	})
	bank.Register(app)
	fmt.Printf("\n  Try it in a browser:  http://%[1]s\n  API reference:        http://%[1]s/reference/\n", loopback(c.SandboxPort))
	fmt.Println("\nReady. Ctrl-C stops everything.")
	return httpapi.Serve(ctx, app, listener)
}

func (c runCommand) checkPorts(ctx context.Context) error {
	settingOf := map[uint16]string{}
	for _, p := range []struct {
		setting string
		port    uint16
	}{
		{"WRITE", c.WritePort},
		{"READ", c.ReadPort},
		{"OPS", c.OpsPort},
		{"SANDBOX", c.SandboxPort},
		{"WRITE_METRICS", c.WriteMetricsPort},
		{"READ_METRICS", c.ReadMetricsPort},
	} {
		if p.port == 0 {
			return fmt.Errorf("WONJANG_%s_PORT must be from 1 to 65535", p.setting)
		}
		if other, taken := settingOf[p.port]; taken {
			return fmt.Errorf("WONJANG_%s_PORT and WONJANG_%s_PORT are both %d", other, p.setting, p.port)
		}
		settingOf[p.port] = p.setting
		if err := part.CheckFree(ctx, loopback(p.port)); err != nil {
			return fmt.Errorf("%w. Stop what listens on port %d, or choose another with WONJANG_%s_PORT", err, p.port, p.setting)
		}
	}
	return nil
}

func printAddresses(bank *sandbox.Bank, sandboxPort uint16) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n  Sign in and send\thttp://%s\n", bank.Addresses.Write)
	fmt.Fprintf(table, "  Balances and history\thttp://%s\n", bank.Addresses.Read)
	fmt.Fprintf(table, "  Operators\thttp://%s/ops/v1\n", bank.Addresses.Ops)
	fmt.Fprintf(table, "  Console\thttp://%s/console\n", bank.Addresses.Ops)
	fmt.Fprintf(table, "  Test customers and faults\thttp://%s/sandbox\n", loopback(sandboxPort))
	fmt.Fprintf(table, "  Broker\t%s\n", bank.BrokerName())
	fmt.Fprintf(table, "  Logs\t%s\n", filepath.Join(bank.Dir, "logs"))
	fmt.Fprintf(table, "\nSign in to the console with one of these tokens:\n")
	for _, operator := range bank.Operators {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", operator.Name, operator.Token, strings.Join(operator.Roles, ", "))
	}
	_ = table.Flush()
}
