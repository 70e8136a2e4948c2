package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/migrations"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/gateway"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/iso20022"
	"github.com/wonjang/wonjang/write-service/internal/recovery"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/seal"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type serveCommand struct {
	keyed
	Roles    []string `default:"api,relay,worker,ops" enum:"api,relay,worker,ops" help:"What this process does."`
	BankCode string   `default:"097" help:"This bank's three-digit code."`

	NetworkFile    string   `type:"path" placeholder:"FILE" help:"The routes to other banks, in YAML. Without it, no other bank can be reached."`
	PolicyFile     string   `type:"path" placeholder:"FILE" help:"Risk rules, limit tiers and rate limits, in YAML, over the default ones."`
	TrustedProxies []string `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed about a customer's IP address."`

	Listen        string `default:"127.0.0.1:8080" help:"Address of the customer API."`
	OpsListen     string `default:"127.0.0.1:8082" help:"Address of the operator API."`
	NetworkListen string `default:"127.0.0.1:8083" help:"Address at which the api role takes money from the routes' gateways."`
	MetricsListen string `default:"127.0.0.1:9080" help:"Address of /metrics."`
	service.Certificate
	service.Drain
	telemetry.Tracing

	kafka.Access
	Topic          kafka.TopicName `default:"wonjang.ledger" help:"The topic of ledger events."`
	TopicRetention time.Duration   `default:"24h" help:"The topic's retention, if the relay has to create it."`

	JobLease time.Duration `default:"30s" help:"How long a worker may be silent before another takes its jobs over."`

	KeepModeAfterPromotion bool `help:"Go on serving after a promotion, instead of closing until an admin opens the bank. A copy, or a ledger that has lost commits, closes all the same."`

	copies
	push
}

func (c serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	b := bank{serveCommand: c, log: log}
	if err := b.readSettings(); err != nil {
		return err
	}
	stopTracing, err := c.StartTracing(ctx, "write-service", log)
	if err != nil {
		return err
	}
	defer stopTracing()
	b.trail = audit.NewTrail(b.keys.Audit)
	witnesses := &recovery.Witnesses{
		Cluster: b.cluster, Topic: string(c.Topic), Folder: seal.Folder(c.CheckpointsDir), Key: b.keys.SealPublic(), Log: log,
	}
	auditKey := &audit.KeyCheck{Trail: b.trail}
	pools := postgres.Pools{ForService: true, Admit: func(ctx context.Context, conn *pgx.Conn) error {
		if err := auditKey.Admit(ctx, conn); err != nil {
			return err
		}
		return witnesses.Admit(ctx, conn)
	}}
	defer pools.Close()
	open := func(name string, size int32) *pgxpool.Pool {
		return pools.Open(ctx, "--database-url", c.DatabaseURL, "write-service "+name, size)
	}
	commits, confirming := open("commits", groupcommit.Connections), open("barrier", 1)
	b.queries, b.relaying, b.working = open("queries", 8), open("relay", 1), open("worker", 2)
	b.notifying, b.bulk = open("notifier", 2), open("back office", 4)
	if err := pools.Err(); err != nil {
		return err
	}

	b.committer = groupcommit.Start(commits, b.trail, log)
	b.committer.Observe = witnesses.Observe
	defer b.committer.Close()
	b.courier = &interbank.Courier{
		BankCode: c.BankCode, Network: b.rules.Network, Gateway: gateway.NewClient(b.rules.Network, iso20022.Format{}, log), Committer: b.committer, Log: log,
	}
	defer b.courier.Wait()

	b.mode = &recovery.Watch{Desk: recovery.Desk{Pool: b.queries, Trail: b.trail}, Witnesses: witnesses, KeepMode: c.KeepModeAfterPromotion, Log: log}

	barrier := postgres.NewBarrier(confirming)
	defer barrier.Close()

	process := service.New(log, b.ready)
	process.Certificate, process.Drain, process.Barrier = c.Certificate, c.Drain, barrier
	process.Go(postgres.CheckLogin("--database-url", confirming))
	process.Go(func(ctx context.Context) error { return pools.Disk.Watch(ctx, b.queries, log) })
	process.Require(pools.Disk.HasRoom)
	process.Require(barrier.Wait)
	process.Go(clock.Watch{Pool: b.queries, Log: log, Testifies: true}.Start(ctx))
	process.Go(b.mode.Run)
	process.Metrics("--metrics-listen", c.MetricsListen)
	if slices.Contains(c.Roles, "api") {
		b.addAPI(process)
	}
	if slices.Contains(c.Roles, "ops") {
		b.addOps(process)
	}
	if slices.Contains(c.Roles, "relay") {
		process.Go(b.relay)
	}
	if slices.Contains(c.Roles, "worker") {
		if err := b.addWorker(process); err != nil {
			return err
		}
	}
	return process.Run(ctx)
}

// ready holds in every operating mode, since operators need the service to change that.
func (b bank) ready(ctx context.Context) error {
	var applied int64
	if err := b.queries.QueryRow(ctx, `SELECT max(version_id) FROM goose_db_version`).Scan(&applied); err != nil {
		return err
	}
	if applied < migrations.Latest() {
		return errors.New("the schema is older than this program: run `write-service migrate`")
	}
	if err := clock.Ready(); err != nil {
		return err
	}
	return b.mode.Look(ctx)
}

// readSettings checks the flags, and reads the files that they name.
func (b *bank) readSettings() (err error) {
	if err := transfer.CheckBankCode(b.BankCode); err != nil {
		return fmt.Errorf("--bank-code %w", err)
	}
	if b.JobLease < time.Second {
		return errors.New("--job-lease must be at least 1s")
	}
	if b.TopicRetention < 0 {
		return errors.New("--topic-retention must not be negative")
	}
	if b.cluster, err = b.Cluster(); err != nil {
		return err
	}
	if b.keys, err = b.loadKeys(); err != nil {
		return err
	}
	if b.rules.Network, err = routing.Load(b.NetworkFile); err != nil {
		return fmt.Errorf("--network-file: %w", err)
	}
	if b.rules.Policy, err = risk.Load(b.PolicyFile); err != nil {
		return fmt.Errorf("--policy-file: %w", err)
	}
	for _, text := range b.TrustedProxies {
		if b.proxies, err = b.proxies.With(text); err != nil {
			return fmt.Errorf("--trusted-proxies: %q %w", text, err)
		}
	}
	return nil
}
