package main

import (
	"context"
	"crypto/ed25519"
	"log/slog"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/agenda"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/claim"
	"github.com/wonjang/wonjang/write-service/internal/console"
	"github.com/wonjang/wonjang/write-service/internal/correction"
	"github.com/wonjang/wonjang/write-service/internal/customerapi"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/iso20022"
	"github.com/wonjang/wonjang/write-service/internal/job"
	"github.com/wonjang/wonjang/write-service/internal/keyring"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/networkapi"
	"github.com/wonjang/wonjang/write-service/internal/notification"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/opsapi"
	"github.com/wonjang/wonjang/write-service/internal/outbox"
	"github.com/wonjang/wonjang/write-service/internal/overview"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/recipient"
	"github.com/wonjang/wonjang/write-service/internal/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/recovery"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/seal"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/settlement"
	"github.com/wonjang/wonjang/write-service/internal/trialbalance"
)

// bank is what the roles of one process share.
type bank struct {
	serveCommand
	log     *slog.Logger
	keys    keyring.Keys
	rules   payment.Rules
	proxies risk.Networks
	cluster kafka.Cluster

	// Separate pools, so that no kind of work can take another's connections.
	queries, relaying, working, notifying, bulk *pgxpool.Pool

	trail     audit.Trail
	committer *groupcommit.Committer
	courier   *interbank.Courier
	mode      *recovery.Watch
}

func (b bank) addAPI(process *service.Process) {
	public, _ := b.keys.Signing.Public().(ed25519.PublicKey)
	announcer := &session.Announcer{Pool: b.working, Fingerprint: token.Fingerprint(public), Log: b.log}
	process.Go(announcer.Run)
	process.Require(announcer.Announced)
	process.API("--listen", b.Listen, openapi.Write, customerapi.API{
		Rules: b.rules, BankCode: b.BankCode, Pool: b.queries, Committer: b.committer, Door: token.NewDoor(public), Proxies: b.proxies,
		Gate: session.Gate{
			Pool: b.queries, Committer: b.committer, Trail: b.trail, SigningKey: b.keys.Signing, ChallengeKey: b.keys.Challenge,
			Policy: b.rules.Policy, Tries: ratelimit.NewLimiter[session.Signer]("The device has tried to sign in too often."),
		},
		Courier:    b.courier,
		Mode:       b.mode,
		Claims:     claim.Desk{Pool: b.queries, Trail: b.trail},
		Recipients: recipient.Directory{BankCode: b.BankCode, Network: b.rules.Network, Pool: b.queries, Committer: b.committer, Gateway: b.courier.Gateway},
	}.Register)
	if len(b.rules.Network.Routes) > 0 {
		process.API("--network-listen", b.NetworkListen, openapi.Network, networkapi.API{
			BankCode: b.BankCode, Network: b.rules.Network, Format: iso20022.Format{}, Pool: b.queries, Committer: b.committer, Mode: b.mode, Log: b.log,
		}.Register)
	}
}

func (b bank) addOps(process *service.Process) {
	api := opsapi.API{
		Rules: b.rules, BankCode: b.BankCode, Pool: b.queries, Trail: b.trail, Committer: b.committer, Courier: b.courier,

		Roster: operator.Roster{Pool: b.queries, Trail: b.trail},
		Desk:   correction.Desk{Pool: b.queries, Trail: b.trail},
		Claims: claim.Desk{Pool: b.queries, Trail: b.trail},
		Trial:  &trialbalance.Clerk{Pool: b.bulk},
		Mode:   b.mode,

		Notifications: notification.Desk{Pool: b.queries, Trail: b.trail},
		Statements:    b.statements(),
	}
	process.API("--ops-listen", b.OpsListen, openapi.Ops, func(app *fiber.App) {
		httpapi.AllowUploads(app, opsapi.UploadPath, console.UploadPath)
		api.Register(app)
		console.Console{Roster: api.Roster, Pool: b.queries, Log: b.log, Routes: b.rules.Network.RouteNames()}.Register(app)
	})
}

func (b bank) addWorker(process *service.Process) error {
	if err := b.prepareCopies(b.log); err != nil {
		return err
	}
	prometheus.MustRegister(overview.Gauges{Pool: b.queries, Log: b.log})
	process.Go((&agenda.Worker{Rules: b.rules, Pool: b.working, Courier: b.courier}).Run)
	process.Go(job.Runner{Pool: b.working, Lease: b.JobLease, Log: b.log, Jobs: []job.Job{
		job.ForgetAddresses(b.bulk),
		settlement.Settler{Pool: b.bulk, Trail: b.trail, Committer: b.committer, Currency: b.rules.Network.Currency}.Job().From(mode.Institutions),
		b.statements().Fetch(b.courier.Gateway).From(mode.Institutions), b.statements().Recheck().From(mode.Institutions),
		seal.Sealer{Pool: b.bulk, Key: b.keys.Seal, Folder: seal.Folder(b.CheckpointsDir), Log: b.log}.Job(),
		b.verifier(b.bulk, b.keys).Job(b.log),
	}}.Run)
	return b.notify(process, b.cluster, b.notifying, b.log)
}

func (b bank) statements() *reconcile.Desk {
	return &reconcile.Desk{Network: b.rules.Network, Bulk: b.bulk, Committer: b.committer, Trail: b.trail, Log: b.log}
}

func (b bank) relay(ctx context.Context) error {
	go b.cluster.WatchCopies(ctx, string(b.Topic), b.log)
	publisher := kafka.NewPublisher(b.cluster)
	outbox.Relay{
		Pool: b.relaying, Publisher: publisher, Topic: string(b.Topic), Log: b.log,
		EnsureTopic: func(ctx context.Context, partitions int) error {
			if err := b.mode.Witnesses.HearKafka(ctx, b.relaying); err != nil {
				return err
			}
			return publisher.EnsureTopic(ctx, string(b.Topic), kafka.TopicLayout{Partitions: partitions, Retention: b.TopicRetention})
		},
	}.Run(ctx)
	return publisher.Close()
}
