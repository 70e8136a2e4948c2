package main

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/adjustment"
	"github.com/wonjang/wonjang/write-service/internal/agenda"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/customerapi"
	"github.com/wonjang/wonjang/write-service/internal/gateway"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/iso20022"
	"github.com/wonjang/wonjang/write-service/internal/keyring"
	"github.com/wonjang/wonjang/write-service/internal/networkapi"
	"github.com/wonjang/wonjang/write-service/internal/notification"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/opsapi"
	"github.com/wonjang/wonjang/write-service/internal/outbox"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/recipient"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type serveCommand struct {
	database
	KeysDir  string   `required:"" type:"path" placeholder:"DIR" help:"The folder of keys that init made."`
	Roles    []string `default:"api,relay,worker,ops" enum:"api,relay,worker,ops" help:"What this process does."`
	BankCode string   `default:"097" help:"This bank's three-digit code."`

	NetworkFile    string   `type:"path" placeholder:"FILE" help:"The routes to other banks, in YAML. Without it, no other bank can be reached."`
	PolicyFile     string   `type:"path" placeholder:"FILE" help:"Risk rules, limit tiers and rate limits, in YAML, over the default ones."`
	TrustedProxies []string `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed about a customer's IP address."`

	Listen        string `default:"127.0.0.1:8080" help:"Address of the customer API."`
	OpsListen     string `default:"127.0.0.1:8082" help:"Address of the operator API."`
	NetworkListen string `default:"127.0.0.1:8083" help:"Address at which the api role takes money from the routes' gateways."`
	MetricsListen string `default:"127.0.0.1:9080" help:"Address of /metrics."`

	KafkaBrokers   []string      `default:"127.0.0.1:9092" help:"Kafka's bootstrap addresses."`
	Topic          string        `default:"wonjang.ledger" help:"The topic of ledger events."`
	TopicRetention time.Duration `default:"24h" help:"The topic's retention, if the relay has to create it."`

	push
}

func (c serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	if err := transfer.CheckBankCode(c.BankCode); err != nil {
		return fmt.Errorf("--bank-code %w", err)
	}
	keys, err := keyring.Load(c.KeysDir)
	if err != nil {
		return fmt.Errorf("--keys-dir: %w (`write-service init` creates the keys)", err)
	}
	network, err := routing.Load(c.NetworkFile)
	if err != nil {
		return fmt.Errorf("--network-file: %w", err)
	}
	policy, err := risk.Load(c.PolicyFile)
	if err != nil {
		return fmt.Errorf("--policy-file: %w", err)
	}
	rules := payment.Rules{Network: network, Policy: policy}
	var proxies risk.Networks
	for _, text := range c.TrustedProxies {
		if proxies, err = proxies.With(text); err != nil {
			return fmt.Errorf("--trusted-proxies: %q %w", text, err)
		}
	}
	// Separate pools, so that no kind of work can take another's connections.
	var pools postgres.Pools
	defer pools.Close()
	commits := pools.Open(ctx, "--database-url", c.DatabaseURL, "write-service commits", groupcommit.Connections)
	queries := pools.Open(ctx, "--database-url", c.DatabaseURL, "write-service queries", 8)
	relaying := pools.Open(ctx, "--database-url", c.DatabaseURL, "write-service relay", 1)
	working := pools.Open(ctx, "--database-url", c.DatabaseURL, "write-service worker", 2)
	notifying := pools.Open(ctx, "--database-url", c.DatabaseURL, "write-service notifier", 2)
	if err := pools.Err(); err != nil {
		return err
	}

	trail := audit.NewTrail(keys.Audit)
	committer := groupcommit.Start(commits, trail, log)
	defer committer.Close()
	format := iso20022.Format{}
	courier := &interbank.Courier{BankCode: c.BankCode, Network: network, Gateway: gateway.NewClient(network, format, log), Committer: committer, Log: log}
	defer courier.Wait()

	process := service.New(log, func(ctx context.Context) error {
		_, err := queries.Exec(ctx, `SELECT FROM ledger_state WHERE only_row`) // needs the schema, and the grants
		return err
	})
	process.Metrics("--metrics-listen", c.MetricsListen)
	if slices.Contains(c.Roles, "api") {
		public, _ := keys.Signing.Public().(ed25519.PublicKey)
		process.API("--listen", c.Listen, openapi.Write, customerapi.API{
			Rules: rules, BankCode: c.BankCode, Pool: queries, Committer: committer, Door: token.NewDoor(public), Proxies: proxies,
			Gate: session.Gate{
				Pool: queries, Committer: committer, Trail: trail, SigningKey: keys.Signing, ChallengeKey: keys.Challenge,
				Policy: policy, Tries: ratelimit.NewLimiter[session.Signer]("The device has tried to sign in too often."),
			},
			Courier:    courier,
			Recipients: recipient.Directory{BankCode: c.BankCode, Network: network, Pool: queries, Committer: committer, Gateway: courier.Gateway},
		}.Register)
		if len(network.Routes) > 0 {
			process.API("--network-listen", c.NetworkListen, openapi.Network, networkapi.API{
				BankCode: c.BankCode, Network: network, Format: format, Pool: queries, Committer: committer, Log: log,
			}.Register)
		}
	}
	if slices.Contains(c.Roles, "ops") {
		process.API("--ops-listen", c.OpsListen, openapi.Ops, opsapi.API{
			Rules: rules, BankCode: c.BankCode, Pool: queries, Committer: committer, Courier: courier,
			Roster: operator.Roster{Pool: queries, Trail: trail}, Desk: adjustment.Desk{Pool: queries, Trail: trail},
			Notifications: notification.Desk{Pool: queries, Trail: trail},
		}.Register)
	}
	if slices.Contains(c.Roles, "relay") {
		process.Go(func(ctx context.Context) error { return c.relay(ctx, relaying, log) })
	}
	if slices.Contains(c.Roles, "worker") {
		process.Go((&agenda.Worker{Rules: rules, Pool: working, Courier: courier}).Run)
		if err := c.notify(process, notifying, log); err != nil {
			return err
		}
	}
	return process.Run(ctx)
}

func (c serveCommand) relay(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) error {
	publisher := kafka.NewPublisher(kafka.Cluster{Brokers: c.KafkaBrokers})
	outbox.Relay{
		Pool: pool, Publisher: publisher, Topic: c.Topic, Log: log,
		EnsureTopic: func(ctx context.Context, partitions int) error {
			return publisher.EnsureTopic(ctx, c.Topic, kafka.TopicLayout{Partitions: partitions, Retention: c.TopicRetention})
		},
	}.Run(ctx)
	return publisher.Close()
}
