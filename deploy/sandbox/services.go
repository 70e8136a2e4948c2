package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/server"
)

// The services' programs.
const (
	WriteProgram = "write-service"
	ReadProgram  = "read-service"
)

func (b *Bank) program(name string) string { return filepath.Join(b.ProgramsDir, name) }

// Command returns a command of either service, set up for this bank. The
// settings are in its environment, so a flag overrides them.
func (b *Bank) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.program(program), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "WONJANG_") || strings.HasPrefix(setting, "PG")
	})
	cmd.Env = append(cmd.Env, "WONJANG_KAFKA_BROKERS="+b.kafkaBrokers(), "WONJANG_REDIS_URL="+b.redisURL())
	cmd.Env = append(cmd.Env, "WONJANG_DRAIN_DELAY=0s") // it has no load balancer to wait for
	if program == WriteProgram {
		cmd.Env = append(cmd.Env,
			"WONJANG_DATABASE_URL="+b.serviceURL(server.Writer),
			"WONJANG_KEYS_DIR="+b.path("keys"),
			"WONJANG_CHECKPOINTS_DIR="+b.path("checkpoints"),
			"WONJANG_NETWORK_FILE="+b.networkFilePath(),
			"WONJANG_POLICY_FILE="+b.PolicyPath(),
			"WONJANG_TOPIC_RETENTION=1h")
		cmd.Env = append(cmd.Env, b.pushSettings()...)
	} else {
		cmd.Env = append(cmd.Env,
			"WONJANG_DATABASE_URL="+b.serviceURL(server.Reader),
			"WONJANG_TOKEN_PUBLIC_KEY="+b.path("keys", "token-public.pem"))
	}
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", filepath.Base(cmd.Path), cmd.Args[1], err, &complaints)
	}
	return strings.TrimSpace(string(printed)), nil
}

func (b *Bank) kafkaBrokers() string {
	if b.Cluster != nil {
		return b.Cluster.KafkaBrokers()
	}
	return b.Broker.Address
}

func (b *Bank) redisURL() string {
	if b.Cluster != nil {
		return b.Cluster.RedisURL()
	}
	return "redis://" + b.Redis.Address
}

// prepareLedger does all that comes before a service can start.
func (b *Bank) prepareLedger(ctx context.Context) error {
	if err := b.migrate(ctx); err != nil {
		return err
	}
	b.forgetClock(ctx)
	if err := b.ensurePolicy(); err != nil {
		return err
	}
	return b.loadFirstOperators(ctx)
}

func (b *Bank) startServices(ctx context.Context) (err error) {
	if b.WriteService, err = b.startService(ctx, WriteProgram, WriteProgram, &b.Addresses); err != nil {
		return err
	}
	b.ReadService, err = b.startService(ctx, ReadProgram, ReadProgram, &b.Addresses)
	return err
}

func (b *Bank) migrate(ctx context.Context) error {
	if err := b.Postgres.EnsureDatabase(ctx, database); err != nil {
		return fmt.Errorf("create the database: %w", err)
	}
	migrate := b.Command(ctx, WriteProgram, "migrate")
	migrate.Env = append(migrate.Env, "WONJANG_OWNER_DATABASE_URL="+b.OwnerURL())
	if _, err := output(migrate); err != nil {
		return err
	}
	return b.Postgres.EnsureUsers(ctx)
}

// AddService starts one more instance of a service, on free ports, with any
// extra flags. The part's address is that of its customer API.
func (b *Bank) AddService(ctx context.Context, program string, flags ...string) (*Part, error) {
	return b.AddServiceAt(ctx, Addresses{}, program, flags...)
}

// AddServiceAt is AddService with some of the listeners chosen.
func (b *Bank) AddServiceAt(ctx context.Context, at Addresses, program string, flags ...string) (*Part, error) {
	return b.startService(ctx, fmt.Sprintf("%s-%d", program, len(b.Parts())), program, &at, flags...)
}

func (b *Bank) startService(ctx context.Context, name, program string, at *Addresses, flags ...string) (*Part, error) {
	listeners := map[string]*string{"--listen": &at.Read, "--metrics-listen": &at.ReadMetrics}
	if program == WriteProgram {
		listeners = map[string]*string{"--listen": &at.Write, "--metrics-listen": &at.WriteMetrics, "--ops-listen": &at.Ops, "--network-listen": &at.Network}
	}
	args := []string{"serve"}
	for flag, address := range listeners {
		if *address == "" {
			var err error
			if *address, err = part.FreeAddress(ctx); err != nil {
				return nil, err
			}
		}
		args = append(args, flag, *address)
	}
	p := &Part{
		Name: name, Address: *listeners["--listen"], LogPath: b.logPath(name),
		Command: func() *exec.Cmd { return b.Command(context.WithoutCancel(ctx), program, append(args, flags...)...) },
		Ready:   func(ctx context.Context) error { return isReady(ctx, *listeners["--metrics-listen"]) },
	}
	return p, b.start(ctx, p)
}

// web reaches the bank's own services, and so never through a proxy.
var web = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: concurrentSignUps, IdleConnTimeout: 5 * time.Second}}

func isReady(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/readyz", nil)
	if err != nil {
		return err
	}
	reply, err := web.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("/readyz answers %s", reply.Status)
	}
	return nil
}
