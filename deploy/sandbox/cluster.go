package sandbox

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/deploy/cluster"
	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/server"
)

// The ports of the services, at each site of a cluster.
const (
	WritePort = 8080
	ReadPort  = 8081

	opsPort, networkPort              = 8082, 8083
	writeMetricsPort, readMetricsPort = 9080, 9081
)

// ClusterConfig returns the settings of the bank's cluster, for cluster.Enter.
func (c Config) ClusterConfig() cluster.Config {
	return cluster.Config{Dir: c.Dir, ToolsDir: c.ToolsDir, Progress: cmp.Or(c.Progress, io.Discard)}
}

// StartOnCluster brings up a new bank with two sites and a witness, and backs it up. Call it inside cluster.Enter, with an empty folder.
// Its Addresses are those of a load balancer in front of both sites. After an error nothing is left running.
func StartOnCluster(ctx context.Context, config Config) (*Bank, error) {
	config.Kafka = string(server.Apache)
	b := &Bank{Config: config, lock: flock.New(filepath.Join(config.Dir, "lock"))}
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	b.stopBalancers = stop
	connect := func(context.Context) error { return b.connectSites(lasting) }
	backUp := func(ctx context.Context) error { return b.Cluster.BackUp(ctx) }
	return b.bringUp(ctx, b.claimFolder, b.startCluster, b.startNetwork, b.startInbox, connect, b.prepareLedger, b.startSites, b.addOtherOperators, backUp, b.awaitProjection)
}

func (b *Bank) startCluster(ctx context.Context) (err error) {
	if b.Cluster, err = cluster.Start(ctx, b.ClusterConfig()); err == nil {
		b.Postgres = b.Cluster.Postgres()
	}
	return err
}

// connectSites puts a load balancer in front of the sites, and lets them reach the other banks and the push gateway, until ctx ends.
func (b *Bank) connectSites(ctx context.Context) error {
	outside := append(slices.Collect(maps.Values(b.simulator.Members)), b.inboxListener.Addr().String())
	for _, route := range b.simulator.Routes {
		outside = append(outside, route.Address)
	}
	for _, site := range b.Cluster.Serving() {
		for _, address := range outside {
			if err := site.Reach(ctx, address); err != nil {
				return err
			}
		}
	}
	for metricsPort, listeners := range map[int]map[int]*string{
		writeMetricsPort: {WritePort: &b.Addresses.Write, opsPort: &b.Addresses.Ops, networkPort: &b.Addresses.Network},
		readMetricsPort:  {ReadPort: &b.Addresses.Read},
	} {
		balancer := b.Cluster.NewBalancer(ctx, func(ctx context.Context, s *cluster.Site) error { return isReady(ctx, s.Address(metricsPort)) })
		for port, address := range listeners {
			listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(*address, "127.0.0.1:0"))
			if err != nil {
				return err
			}
			*address = listener.Addr().String()
			go balancer.Serve(ctx, listener, port)
		}
	}
	return nil
}

func (b *Bank) startSites(ctx context.Context) error {
	var starting errgroup.Group
	for _, site := range b.Cluster.Serving() {
		site.Services = []*part.Part{
			b.serviceAt(ctx, site, WriteProgram, WritePort, writeMetricsPort,
				"--ops-listen", site.Address(opsPort), "--ops-url", "http://"+b.Addresses.Ops, "--network-listen", site.Address(networkPort)),
			b.serviceAt(ctx, site, ReadProgram, ReadPort, readMetricsPort),
		}
		for _, service := range site.Services {
			starting.Go(func() error { return b.start(ctx, service) })
		}
	}
	return starting.Wait()
}

func (b *Bank) serviceAt(ctx context.Context, site *cluster.Site, program string, port, metricsPort int, flags ...string) *Part {
	name, args := site.Name+"-"+program, append([]string{"serve", "--listen", site.Address(port), "--metrics-listen", site.Address(metricsPort)}, flags...)
	return &Part{
		Name: name, Address: site.Address(port), LogPath: b.logPath(name),
		Command: func() *exec.Cmd { return site.Enter(b.Command(context.WithoutCancel(ctx), program, args...)) },
		Ready:   func(ctx context.Context) error { return isReady(ctx, site.Address(metricsPort)) },
	}
}
