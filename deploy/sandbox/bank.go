// Package sandbox runs the whole bank on one machine: PostgreSQL, Redis, a Kafka
// broker and both services, each a process of its own, on loopback.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/cluster"
	"github.com/wonjang/wonjang/deploy/internal/inbox"
	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/server"
	"github.com/wonjang/wonjang/deploy/internal/simulator"
	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

const database = "wonjang"

// Config says where a bank lives.
type Config struct {
	Dir         string // its data, keys and logs
	ToolsDir    string // where missing servers are installed
	ProgramsDir string // holds write-service, read-service and wonjang-sandbox
	Kafka       string // "kfake", the default, or "apache"
	Addresses   Addresses
	Progress    io.Writer // told of installations

	// PostgresSettings, each name=value, go over the sandbox's own.
	PostgresSettings []string
	// EditNetwork, if set, changes the write service's network file before it is written.
	EditNetwork func(*NetworkFile)
}

// Addresses are the services' listeners. A free port is found for each that is empty.
type Addresses struct {
	Write, Ops, WriteMetrics string
	Read, ReadMetrics        string
	Network                  string // where the write service takes credits and returns
}

// Part is one of the bank's processes.
type Part = part.Part

// Bank is a running sandbox.
type Bank struct {
	Config
	Redis, Broker, WriteService, ReadService *Part
	Network                                  *Part // the interbank network's simulator
	Postgres                                 *server.Postgres
	// Cluster is nil unless the bank has two sites. Its Redis, Broker, WriteService and ReadService are nil then.
	Cluster *cluster.Cluster
	// Operators are two with every role, then one with support alone.
	Operators []sandboxclient.Operator

	// Inbox is the push gateway, and has the notifications that arrived.
	Inbox *inbox.Inbox

	simulator     simulator.Config
	inboxListener net.Listener
	stopBalancers context.CancelFunc
	databases     []*Postgres // the first server and its copies, once there is a copy

	lock  *flock.Flock
	mu    sync.Mutex
	parts []*Part // in the order that they start

	backEndsMu sync.Mutex // guards their file
}

// Start brings a bank up, on the data that its folder already has. After an
// error nothing is left running.
func Start(ctx context.Context, config Config) (*Bank, error) {
	config.Kafka = cmp.Or(config.Kafka, string(server.Kfake))
	if config.Kafka != string(server.Kfake) && config.Kafka != string(server.Apache) {
		return nil, fmt.Errorf("the broker must be kfake or apache, not %q", config.Kafka)
	}
	b := &Bank{Config: config, lock: flock.New(filepath.Join(config.Dir, "lock"))}
	return b.bringUp(ctx, b.claimFolder, b.startServers, b.startNetwork, b.startInbox, b.prepareLedger, b.startServices, b.addOtherOperators, b.awaitProjection)
}

func (b *Bank) bringUp(ctx context.Context, steps ...func(context.Context) error) (*Bank, error) {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			b.Stop()
			return nil, err
		}
	}
	return b, nil
}

// Stop shuts every part down, services first.
func (b *Bank) Stop() {
	parts := b.Parts()
	for _, p := range parts {
		p.Resume() // or a service would wait for a paused server as it drains
	}
	for _, p := range slices.Backward(parts) {
		p.Stop()
	}
	if b.Cluster != nil {
		b.stopBalancers()
		b.Cluster.Stop()
	}
	if b.inboxListener != nil {
		_ = b.inboxListener.Close()
	}
	_ = b.lock.Unlock()
}

// Parts returns the bank's processes.
func (b *Bank) Parts() []*Part {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.parts)
}

// OwnerURL is the connection string of the database's owner.
func (b *Bank) OwnerURL() string { return b.Postgres.URL(server.Owner, database) }

// BrokerName says, for people, which broker the bank runs on.
func (b *Bank) BrokerName() string { return server.Broker(b.Kafka).String() }

func (b *Bank) path(names ...string) string {
	return filepath.Join(append([]string{b.Dir}, names...)...)
}

func (b *Bank) logPath(name string) string { return b.path("logs", name+".log") }

func (b *Bank) claimFolder(context.Context) error {
	if err := os.MkdirAll(b.path("logs"), 0o700); err != nil {
		return err
	}
	locked, err := b.lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another sandbox is using it")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", b.Dir, err)
	}
	return nil
}

func (b *Bank) start(ctx context.Context, p *Part) error {
	b.mu.Lock()
	b.parts = append(b.parts, p)
	b.mu.Unlock()
	return p.Start(ctx)
}

func (b *Bank) startServers(ctx context.Context) (err error) {
	tools := toolbox.Toolbox{Dir: b.ToolsDir, Progress: cmp.Or(b.Progress, io.Discard)}
	if b.Postgres, err = server.NewPostgres(ctx, tools, b.path("postgres"), b.logPath("postgres"), b.PostgresSettings...); err != nil {
		return err
	}
	if b.Redis, err = server.NewRedis(ctx, tools, b.path("redis"), b.logPath("redis")); err != nil {
		return err
	}
	if b.Broker, err = server.NewKafka(ctx, tools, server.Broker(b.Kafka), b.program("wonjang-sandbox"), b.path("kafka"), b.logPath("kafka")); err != nil {
		return err
	}
	b.parts = []*Part{b.Postgres.Part, b.Redis, b.Broker}
	group, ctx := errgroup.WithContext(ctx)
	for _, p := range b.parts {
		group.Go(func() error { return p.Start(ctx) })
	}
	return group.Wait()
}
