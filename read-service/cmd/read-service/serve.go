package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/read-service/internal/api/customerapi"
	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/read-service/internal/retail/live"
	"github.com/wonjang/wonjang/read-service/internal/retail/paperwork"
	"github.com/wonjang/wonjang/read-service/internal/retail/search"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/read-service/internal/worker/projector"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/token"
)

type serveCommand struct {
	stores
	TokenPublicKey     string        `required:"" type:"path" placeholder:"FILE" help:"The token-public.pem that 'write-service init' made."`
	HistoryDatabaseURL string        `placeholder:"URL" help:"PostgreSQL for history, if not the same; a standby will do."`
	Roles              []string      `default:"api,projector" enum:"api,projector" help:"What this process does."`
	FreshnessBound     time.Duration `default:"2s" help:"The age past which a balance is read from the ledger, or marked stale."`

	MaxStreams            int           `default:"15000" help:"Streams of live balances that this process keeps open."`
	MaxStreamsPerCustomer int           `default:"16" help:"How many of those one customer may have."`
	SearchSummaryLife     time.Duration `default:"168h" help:"How long Redis keeps the summaries that speed up searching a very long history; 0 makes none."`

	Listen        string `default:"127.0.0.1:8081" help:"Address of the API."`
	MetricsListen string `default:"127.0.0.1:9081" help:"Address of /metrics."`
	service.Browsers
	service.Certificate
	service.Drain
	telemetry.Tracing

	kafka.Access
	Topic         kafka.TopicName `default:"wonjang.ledger" help:"The topic of ledger events."`
	ConsumerGroup string          `default:"wonjang-projector" help:"One group for each Redis."`
}

func (c serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	if c.FreshnessBound < 500*time.Millisecond {
		return errors.New("--freshness-bound must be at least 500ms, since an idle relay sends a watermark every 250ms")
	}
	if c.MaxStreams < 1 || c.MaxStreamsPerCustomer < 1 {
		return errors.New("--max-streams and --max-streams-per-customer must be at least 1")
	}
	if c.SearchSummaryLife != 0 && c.SearchSummaryLife < time.Minute {
		return errors.New("--search-summary-life must be 0, or at least 1m")
	}
	if c.ConsumerGroup == "" {
		return errors.New("--consumer-group must not be empty")
	}
	cluster, err := c.Cluster()
	if err != nil {
		return err
	}
	tokenKeys, err := keyfile.Open(token.KeyName, c.TokenPublicKey, keyfile.PublicPEM)
	if err != nil {
		return fmt.Errorf("--token-public-key: %w", err)
	}
	stopTracing, err := c.StartTracing(ctx, "read-service", log)
	if err != nil {
		return err
	}
	defer stopTracing()
	redis, err := c.openRedis(ctx, log)
	if err != nil {
		return err
	}
	defer redis.Close()
	store := projection.New(redis)

	// Separate pools, so that no kind of work can take another's connections.
	pools := postgres.Pools{ForService: true}
	defer pools.Close()
	lookOut := pools.LookOut(ctx, c.DatabaseURL, "read-service lookout")
	times := pools.Open(ctx, "--database-url", c.DatabaseURL, "read-service clock", 1)
	ledgerClock := ledger.NewClock(times)
	balances := pools.Open(ctx, "--database-url", c.DatabaseURL, "read-service balances", balance.LedgerConnections)
	history := pools.Open(ctx, "--history-database-url", cmp.Or(c.HistoryDatabaseURL, c.DatabaseURL), "read-service history", 4)
	scans := pools.Open(ctx, "--history-database-url", cmp.Or(c.HistoryDatabaseURL, c.DatabaseURL), "read-service scans", 3)
	confirming := pools.Open(ctx, "--database-url", c.DatabaseURL, "read-service barrier", 1)
	holding := pools.Open(ctx, "--database-url", c.DatabaseURL, "read-service keys", 1)
	if err := pools.Err(); err != nil {
		return err
	}
	barrier := postgres.NewBarrier(confirming) // on the primary, even if history is read from a standby
	defer barrier.Close()

	// Redis and Kafka only make it faster, so it is ready without them.
	process := service.New(log, func(context.Context) error {
		if err := clock.Ready(); err != nil {
			return err
		}
		if _, known := ledgerClock.Estimate(); !known {
			return errors.New("the ledger has not been reached yet")
		}
		return nil
	})
	process.Certificate, process.Drain, process.Barrier = c.Certificate, c.Drain, barrier
	process.Handover = postgres.NewHandover(times)
	process.Go(lookOut)
	process.Go(postgres.CheckLogin("--database-url", confirming))
	if c.HistoryDatabaseURL != "" {
		process.Go(postgres.CheckLogin("--history-database-url", history))
	}
	process.Metrics("--metrics-listen", c.MetricsListen)
	process.Go(clock.Watch{Pool: times, Log: log}.Start(ctx))
	process.Go(func(ctx context.Context) error {
		ledgerClock.KeepInStep(ctx, log)
		return nil
	})
	if slices.Contains(c.Roles, "api") {
		reader := balance.NewReader(store, ledgerClock, balances, c.FreshnessBound, log)
		defer reader.Close()
		key := &ledger.KeyCheck{Pool: balances, Keys: tokenKeys, Log: log}
		process.Go(key.Run)
		process.Go(keyfile.Holder{Pool: holding, Files: []*keyfile.File{tokenKeys}, Log: log}.Run)
		process.Require(func(context.Context) error { return key.Err() })
		searcher := search.NewSearcher(ledger.History{Pool: scans}, store, c.SearchSummaryLife, log)
		process.Go(searcher.Summarise)
		streams := live.NewHub(reader, live.Limits{Total: c.MaxStreams, PerCustomer: c.MaxStreamsPerCustomer}, log)
		process.Go(streams.Run)
		rates := ratelimit.NewShared(redis, "read", log)
		defer rates.Close()
		process.Go(rates.Run)
		process.AppAPI("--listen", c.Listen, c.Browsers, openapi.Read, customerapi.API{
			Tokens: token.NewAuthenticator(tokenKeys, rates), Key: key, Balances: reader, History: ledger.History{Pool: history},
			Search: searcher, Papers: paperwork.NewIssuer(reader, ledger.History{Pool: scans}, ledgerClock), Streams: streams,
		}.Register)
	}
	if slices.Contains(c.Roles, "projector") {
		subscriber := kafka.NewSubscriber(kafka.SubscriberConfig{
			Cluster: cluster, Group: c.ConsumerGroup, Log: log, LastApplied: store.LastApplied,
		})
		defer subscriber.Close()
		process.Go(func(ctx context.Context) error {
			return projector.Projector{Store: store, Clock: ledgerClock, Log: log}.Run(ctx, subscriber, string(c.Topic))
		})
	}
	return process.Run(ctx)
}
