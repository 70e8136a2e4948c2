package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/cluster"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/shared/httpapi"
)

type clusterCommand struct {
	ScratchDir string `default:".build" type:"path" help:"Where the cluster's disks and logs are, while it runs."`
	ToolsDir   string `default:".tools" type:"path" help:"Where missing servers are installed."`

	WritePort   uint16 `default:"8080" help:"Port of the customer API, through the load balancer."`
	ReadPort    uint16 `default:"8081" help:"Port of the balance API, through the load balancer."`
	OpsPort     uint16 `default:"8082" help:"Port of the operator API, through the load balancer."`
	SandboxPort uint16 `default:"8090" help:"Port of the sandbox's own API."`
}

const clusterHelp = `Type one of these, and press Enter:
  status          say where the primary, the Redis master and a Kafka leader are, and whether all is well
  switchover      move the primary to the other site, on purpose, and wait until both standbys follow
  kill SITE       kill -9 a site's Patroni and PostgreSQL; SITE is east, west or witness
  isolate SITE    cut a site off from the other two
  power-off SITE  stop a whole site, and lose what its disk had not synced
  mend            reconnect and start everything, and wait until it is healthy`

func (c clusterCommand) Run(ctx context.Context, log *slog.Logger) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	config := sandbox.Config{
		ToolsDir: c.ToolsDir, ProgramsDir: filepath.Dir(self), Progress: os.Stdout,
		Addresses: sandbox.Addresses{Write: loopback(c.WritePort), Read: loopback(c.ReadPort), Ops: loopback(c.OpsPort)},
	}
	return cluster.Enter(ctx, config.ClusterConfig(), func() error {
		err := c.run(ctx, log, config)
		if ctx.Err() != nil {
			fmt.Println("\nStopped. The cluster and its data are gone.")
			return nil //nolint:nilerr // whatever Ctrl-C cut short is no failure
		}
		return err
	})
}

func (c clusterCommand) run(ctx context.Context, log *slog.Logger, config sandbox.Config) (err error) {
	listeners := map[uint16]net.Listener{}
	for _, port := range []uint16{c.WritePort, c.ReadPort, c.OpsPort, c.SandboxPort} {
		if listeners[port], err = cluster.ListenOnMachine(ctx, loopback(port)); err != nil || port == 0 {
			return errors.Join(fmt.Errorf("port %d cannot be used; --help says how to choose another", port), err)
		}
	}
	if err := os.MkdirAll(c.ScratchDir, 0o750); err != nil {
		return err
	}
	if config.Dir, err = os.MkdirTemp(c.ScratchDir, "cluster-"); err != nil {
		return err
	}
	defer os.RemoveAll(config.Dir)
	fmt.Printf("Starting two sites and a witness in %s. This takes about a minute.\n", config.Dir)
	bank, err := sandbox.StartOnCluster(ctx, config)
	if err != nil {
		return err
	}
	defer bank.Stop()
	for _, port := range []uint16{c.WritePort, c.ReadPort, c.OpsPort} { // the balancer has the same addresses, in the cluster's own network
		go cluster.Forward(ctx, listeners[port], loopback(port))
	}
	printAddresses(bank, c.SandboxPort)
	if err := bank.Demo(ctx, os.Stdout); err != nil {
		return err
	}
	app := httpapi.New(httpapi.Config{Log: log, OpenAPI: openapi.Sandbox, Budget: requestBudget, Ready: func(context.Context) error { return bank.AllRunning() }})
	bank.Register(app)
	fmt.Printf("\n  Try it in a browser:  http://%s\n\n%s\n\nReady. Ctrl-C stops everything.\n", loopback(c.SandboxPort), clusterHelp)
	go func() {
		for typed := bufio.NewScanner(os.Stdin); typed.Scan(); {
			if err := obey(ctx, bank.Cluster, strings.Fields(typed.Text())); err != nil {
				fmt.Println(err)
			} else {
				fmt.Println("Done.")
			}
		}
	}()
	return httpapi.Serve(ctx, app, listeners[c.SandboxPort])
}

// obey carries out a line of clusterHelp.
func obey(ctx context.Context, c *cluster.Cluster, words []string) (err error) {
	var site *cluster.Site
	typed := strings.Join(words, " ")
	if len(words) == 2 {
		if site, err = c.Named(words[1]); err != nil {
			return err
		}
		words[1] = "SITE"
	}
	switch strings.Join(words, " ") {
	case "status":
		printStatus(ctx, c)
	case "switchover":
		if err := c.SwitchOver(ctx); err != nil {
			return err
		}
		return c.AwaitHealth(ctx)
	case "kill SITE":
		site.Patroni.Kill()
	case "isolate SITE":
		return site.Isolate(ctx)
	case "power-off SITE":
		return cluster.CutPower(ctx, site)
	case "mend":
		return c.Mend(ctx)
	default:
		return fmt.Errorf("%q is not one of the commands, or lacks its site\n%s", typed, clusterHelp)
	}
	return nil
}

func printStatus(ctx context.Context, c *cluster.Cluster) {
	for _, role := range []struct {
		name string
		find func(context.Context) (*cluster.Site, error)
	}{
		{"PostgreSQL's primary", c.Primary},
		{"The Redis master", c.RedisMaster},
		{"The leader of Kafka's first partition", func(ctx context.Context) (*cluster.Site, error) { return c.KafkaLeader(ctx, events.DefaultTopic) }},
	} {
		asking, cancel := context.WithTimeout(ctx, 4*time.Second)
		site, err := role.find(asking)
		if cancel(); err != nil {
			fmt.Printf("%s: not known just now\n", role.name)
		} else {
			fmt.Printf("%s: %s\n", role.name, site.Name)
		}
	}
	asking, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if c.CheckHealth(asking) != nil {
		fmt.Println("Something is down or still catching up, so another loss may stop the bank until you mend it.")
	} else {
		fmt.Println("Every server is up and in step, so the bank can lose any one site.")
	}
}
