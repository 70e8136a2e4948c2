package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/migrations"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/redisconn"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/recovery"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/rotation"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/gateway"
	"github.com/wonjang/wonjang/write-service/internal/interbank/networkfile"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/banksettings"
	"github.com/wonjang/wonjang/write-service/internal/store/cutoff"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

type serveCommand struct {
	keyFlags
	Roles    []string `default:"api,relay,worker,ops" enum:"api,relay,worker,ops" help:"What this process does."`
	BankCode string   `default:"097" help:"This bank's three-digit code."`
	TimeZone string   `default:"Asia/Seoul" help:"The IANA zone in which the bank's days begin and end. It cannot change once money has moved."`

	NetworkFile    string   `type:"path" placeholder:"FILE" help:"The routes to other banks, in YAML. Without it, no other bank can be reached."`
	PolicyFile     string   `type:"path" placeholder:"FILE" help:"Risk rules, limit tiers and rate limits, in YAML, over the default ones."`
	TrustedProxies []string `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed about a customer's IP address."`

	Listen        string `default:"127.0.0.1:8080" help:"Address of the customer API."`
	OpsListen     string `default:"127.0.0.1:8082" help:"Address of the operator API."`
	OpsURL        string `placeholder:"URL" help:"The address at which the operator API is reached, if it is behind a proxy or has a name."`
	NetworkListen string `default:"127.0.0.1:8083" help:"Address at which the api role takes money from the routes' gateways."`
	MetricsListen string `default:"127.0.0.1:9080" help:"Address of /metrics."`
	service.Browsers
	service.Certificate
	service.Drain
	telemetry.Tracing

	kafka.Access
	Topic          kafka.TopicName `default:"wonjang.ledger" help:"The topic of ledger events."`
	TopicRetention time.Duration   `default:"24h" help:"The topic's retention, if the relay has to create it."`

	Redis redisconn.Access `embed:""` // only for rate limits

	JobLease time.Duration `default:"30s" help:"How long a worker may be silent before another takes its jobs over."`

	PeriodLength time.Duration `default:"720h" help:"How long a period of history stays open. Each has partitions of its own, and is archived whole."`

	KeepModeAfterPromotion bool `help:"Go on serving after a promotion that is not proven, instead of closing until an admin opens the bank. A copy, or a ledger that has lost commits, closes all the same."`

	checkpointFlags
	pushFlags
	signInFlags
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
	b.trail = audittrail.Under(b.keys.Audit)
	witnesses := &recovery.Witnesses{
		Cluster: b.cluster, Topic: string(c.Topic), Folder: seal.Folder(c.CheckpointsDir), Keys: b.keys.Seal, Log: log,
	}
	auditKey, oldCopies := &audittrail.KeyCheck{Trail: b.trail}, &rotation.CopyCheck{Files: b.keyFiles()}
	settings := banksettings.Settings{BankCode: c.BankCode, TimeZone: c.TimeZone}
	// Each new connection is checked, since it may reach another ledger, or one that was restored.
	pools := postgres.Pools{ForService: true, Admit: func(ctx context.Context, conn *pgx.Conn) error {
		if err := auditKey.Admit(ctx, conn); err != nil {
			return err
		}
		if err := oldCopies.Admit(ctx, conn); err != nil {
			return err
		}
		if err := settings.Admit(ctx, conn); err != nil {
			return err
		}
		return witnesses.CheckNewConnection(ctx, conn)
	}}
	defer pools.Close()
	lookOut := pools.LookOut(ctx, c.DatabaseURL, "write-service lookout")
	open := func(name string, size int32) *pgxpool.Pool {
		return pools.Open(ctx, "--database-url", c.DatabaseURL, "write-service "+name, size)
	}
	commits, barrierPool := open("commits", groupcommit.Connections), open("barrier", 1)
	b.queries, b.relaying, b.working = open("queries", 8), open("relay", 1), open("worker", 2)
	b.notifying, b.bulk = open("notifier", 2), open("back office", 4)
	holding := open("keys", 1)
	batchCommits := open("batches", groupcommit.Connections)
	if err := pools.Err(); err != nil {
		return err
	}

	b.committer = groupcommit.Start(commits, b.trail, log)
	b.committer.Observe = witnesses.Observe
	defer b.committer.Close()
	b.batches = batch.NewService(batch.Bank{Rules: b.rules, BankCode: c.BankCode}, b.queries, b.committer.StartBulk(batchCommits, log))
	defer b.batches.Committer.Close()
	b.dispatcher = &clearing.Dispatcher{
		BankCode: c.BankCode, Network: b.rules.Network, Gateway: gateway.NewClient(b.rules.Network, b.connectors, log), Committer: b.committer, Log: log,
	}
	defer b.dispatcher.Wait()

	b.mode = recovery.NewWatch(recovery.ModeStore{Pool: b.queries, Trail: b.trail}, witnesses, c.KeepModeAfterPromotion, log)
	defer b.mode.Close()

	redis, err := c.Redis.Open(log)
	if err != nil {
		return err
	}
	defer redis.Close()
	b.rates = ratelimit.NewShared(redis, "write", log)
	defer b.rates.Close()

	barrier := postgres.NewBarrier(barrierPool)
	defer barrier.Close()

	process := service.New(log, b.ready)
	process.Certificate, process.Drain, process.Barrier = c.Certificate, c.Drain, barrier
	process.Handover = postgres.NewHandover(b.queries)
	process.Go(lookOut)
	process.Go(postgres.CheckLogin("--database-url", barrierPool))
	process.Go(settings.Record(b.queries))
	process.Go(func(ctx context.Context) error { return pools.Disk.Watch(ctx, b.queries, log) })
	process.Require(pools.Disk.HasRoom)
	process.Require(barrier.Wait)
	process.Go(clock.Watch{Pool: b.queries, Log: log, Vouches: true}.Start(ctx))
	process.Go(b.mode.Run)
	process.Go(cutoff.Keeper{Pool: b.queries, Log: log}.Run)
	process.Go(keyfile.Holder{Pool: holding, Files: b.keyFiles(), Log: log}.Run)
	process.Go(rotation.Recorder{Register: rotation.Register{Pool: b.queries, Trail: b.trail}, Files: b.keyFiles(), Log: log}.Run)
	process.Metrics("--metrics-listen", c.MetricsListen)
	if slices.Contains(c.Roles, "api") || slices.Contains(c.Roles, "ops") {
		process.Go(b.rates.Run)
	}
	if slices.Contains(c.Roles, "api") {
		b.addAPI(process)
	}
	if slices.Contains(c.Roles, "ops") {
		if err := b.addOps(process); err != nil {
			return err
		}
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

// keyFiles returns every file of keys that this process has read.
func (b bank) keyFiles() []*keyfile.File {
	files := append(b.keys.Files(), networkfile.SecretFiles(b.rules.Network)...)
	if b.push != nil {
		files = append(files, b.push)
	}
	return files
}

// ready does not depend on the operating mode, since operators need the service in order to change it.
func (b bank) ready(ctx context.Context) error {
	applied, err := queries.On(b.queries).GetSchemaVersion(ctx)
	if err != nil {
		return err
	}
	if applied < migrations.Latest() {
		return errors.New("the schema is older than this program: run `write-service migrate`")
	}
	if err := clock.Ready(); err != nil {
		return err
	}
	return b.mode.Refresh(ctx)
}

// readSettings checks the flags, and reads the files that they name.
func (b *bank) readSettings() (err error) {
	if err := transfer.CheckBankCode(b.BankCode); err != nil {
		return fmt.Errorf("--bank-code %w", err)
	}
	if err := calendar.SetZone(b.TimeZone); err != nil {
		return fmt.Errorf("--time-zone %w", err)
	}
	if u, err := url.Parse(b.OpsURL); b.OpsURL != "" && (err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || u.RawQuery != "") {
		return errors.New("--ops-url must be an address such as https://ops.bank.example")
	}
	if b.JobLease < time.Second {
		return errors.New("--job-lease must be at least 1s")
	}
	if b.PeriodLength < 24*time.Hour {
		return errors.New("--period-length must be at least 24h")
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
	if slices.Contains(b.Roles, "worker") {
		if b.push, err = b.pushSecrets(); err != nil {
			return err
		}
	}
	if b.rules.Network, b.connectors, err = networkfile.Load(b.NetworkFile, networkfile.Connectors()); err != nil {
		return fmt.Errorf("--network-file: %w", err)
	}
	if b.rules.Policy, err = policyfile.Load(b.PolicyFile); err != nil {
		return fmt.Errorf("--policy-file: %w", err)
	}
	for _, text := range b.TrustedProxies {
		if b.proxies, err = b.proxies.With(text); err != nil {
			return fmt.Errorf("--trusted-proxies: %q %w", text, err)
		}
	}
	return nil
}
