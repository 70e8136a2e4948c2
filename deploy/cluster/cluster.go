// Package cluster runs the servers of a bank with two sites and a witness, on this machine: PostgreSQL
// under Patroni and etcd, Apache Kafka, Redis under Sentinel, and pgBackRest. It only configures
// and starts them, and can break them. Every election and every backup is their own.
//
// Each site has a network namespace and a disk. The calling process is the world outside, which
// routes between the sites. It must call Enter first, so that nothing of this touches the machine itself.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

const (
	// root is where the sites' files are. Only the cluster's own processes can see it.
	root     = "/run/wonjang"
	patience = 2 * time.Minute
)

// Config says where a cluster lives.
type Config struct {
	Dir      string // its disks, backups and, in "logs", its logs
	ToolsDir string // where missing servers are installed
	Progress io.Writer
}

// Cluster is a running cluster.
type Cluster struct {
	Config
	// East and West serve customers. The witness breaks ties, and has a standby that is never promoted.
	East, West, Witness *Site
	// OwnerPassword is that of PostgreSQL's superuser.
	OwnerPassword string

	programs toolbox.ClusterPrograms
	restore  *restore // nil until the ledger is restored
}

// Sites returns all three.
func (c *Cluster) Sites() []*Site { return []*Site{c.East, c.West, c.Witness} }

// Serving returns the two that have services.
func (c *Cluster) Serving() []*Site { return []*Site{c.East, c.West} }

// Other returns the serving site that is not s.
func (c *Cluster) Other(s *Site) *Site {
	if s == c.East {
		return c.West
	}
	return c.East
}

// Named returns the site that has a name, or a host's address.
func (c *Cluster) Named(name string) (*Site, error) {
	if at := slices.IndexFunc(c.Sites(), func(s *Site) bool { return s.Name == name || s.Host == name }); at >= 0 {
		return c.Sites()[at], nil
	}
	return nil, fmt.Errorf("there is no site %q: they are east, west and witness", name)
}

// addresses returns a port's address at each site.
func (c *Cluster) addresses(port int) (addresses []string) {
	for _, s := range c.Sites() {
		addresses = append(addresses, s.Address(port))
	}
	return addresses
}

func (c Config) tools() toolbox.Toolbox {
	return toolbox.Toolbox{Dir: c.ToolsDir, Progress: c.Progress}
}

// Start brings up a new cluster, whose primary is in the east. After an error nothing is left running.
func Start(ctx context.Context, config Config) (_ *Cluster, err error) {
	if !entered() {
		return nil, errors.New("a cluster can be started only after Enter")
	}
	c := &Cluster{Config: config, OwnerPassword: rand.Text()}
	c.East, c.West, c.Witness = c.newSite("east", 1), c.newSite("west", 2), c.newSite("witness", 3)
	if c.programs, err = c.tools().Cluster(ctx); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{c.makeSites, c.startServers, c.AwaitHealth} {
		if err := step(ctx); err != nil {
			c.Stop()
			return nil, err
		}
	}
	return c, nil
}

func (c *Cluster) makeSites(ctx context.Context) error {
	if err := errors.Join(os.MkdirAll(filepath.Join(c.Dir, "logs"), 0o700), c.makeRepository(ctx), becomeRouter(ctx)); err != nil {
		return err
	}
	return each(c.Sites(), func(s *Site) error {
		for _, step := range []func(context.Context, *Site) error{c.connect, c.makeDisk, c.describeEtcd, c.describePostgres, c.describeKafka, c.describeRedis} {
			if err := step(ctx, s); err != nil {
				return fmt.Errorf("make the site %s: %w", s.Name, err)
			}
		}
		return nil
	})
}

func (c *Cluster) startServers(ctx context.Context) error {
	return each(c.Sites(), func(s *Site) error {
		if s != c.East { // or either might create the database
			if err := errors.Join(s.Etcd.Start(ctx), s.Kafka.Start(ctx), c.awaitPrimary(ctx)); err != nil {
				return err
			}
		}
		return s.Start(ctx)
	})
}

// Stop ends every process, and frees the disks.
func (c *Cluster) Stop() {
	_ = each(c.Sites(), func(s *Site) error {
		s.kill()
		return run(context.Background(), "umount", s.dataDir())
	})
}

// Mend reconnects every site, starts whatever has stopped, and waits for health. The rest is for the servers to sort out.
func (c *Cluster) Mend(ctx context.Context) error {
	if err := c.Reconnect(ctx); err != nil {
		return err
	}
	if err := each(c.Sites(), func(s *Site) error { return s.Start(ctx) }); err != nil {
		return err
	}
	return c.AwaitHealth(ctx)
}

// AwaitHealth waits until the cluster could take another blow.
func (c *Cluster) AwaitHealth(ctx context.Context) error { return eventually(ctx, c.CheckHealth) }

// CheckHealth returns why the cluster could not take another blow now, or nil.
func (c *Cluster) CheckHealth(ctx context.Context) error {
	return errors.Join(c.checkPostgres(ctx), c.checkKafka(ctx), c.checkRedis(ctx))
}

// eventually tries until there is no error, or patience runs out.
func eventually(ctx context.Context, try func(context.Context) error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		return struct{}{}, try(ctx)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(300*time.Millisecond)), backoff.WithMaxElapsedTime(patience))
	return err
}

// each does something to all of a list at once.
func each[T any](all []T, do func(T) error) error {
	var group errgroup.Group
	for _, one := range all {
		group.Go(func() error { return do(one) })
	}
	return group.Wait()
}

func run(ctx context.Context, argv ...string) error {
	return runCommand(exec.CommandContext(ctx, argv[0], argv[1:]...))
}

func runCommand(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, output)
	}
	return nil
}
