package main

import (
	"context"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/api/console"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi"
	"github.com/wonjang/wonjang/write-service/internal/api/ledgerapi"
	"github.com/wonjang/wonjang/write-service/internal/api/networkapi"
	"github.com/wonjang/wonjang/write-service/internal/api/opsapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/bookkeeping"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/erasure"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/overview"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/recovery"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/stale"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/interbank/recipient"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/interbank/settlement"
	"github.com/wonjang/wonjang/write-service/internal/platform/keyring"
	"github.com/wonjang/wonjang/write-service/internal/proof/cut"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/retail/standingorder"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/outbox"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
	"github.com/wonjang/wonjang/write-service/internal/worker/agenda"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

// bank holds what the roles of one process share. Each add method below starts one role.
type bank struct {
	serveCommand
	log        *slog.Logger
	keys       keyring.Keys
	push       *keyfile.File // nil unless this process sends notifications
	rules      payment.Rules
	connectors connector.ByRoute
	proxies    risk.Networks
	cluster    kafka.Cluster

	// Separate pools, so that no kind of work can take another's connections.
	queries   *pgxpool.Pool // requests' reads, and their writes outside the group commit
	relaying  *pgxpool.Pool // the outbox relay
	working   *pgxpool.Pool // the agenda, and the leases of jobs
	notifying *pgxpool.Pool // push notifications, and the names of recipients
	bulk      *pgxpool.Pool // long work: sealing, verification, statements and settlement

	trail      audittrail.Trail
	committer  *groupcommit.Committer
	dispatcher *clearing.Dispatcher
	batches    *batch.Service
	mode       *recovery.Watch
	rates      *ratelimit.Shared
}

func (b bank) addAPI(process *service.Process) {
	announcer := &session.Announcer{Pool: b.working, Keys: b.keys.Token, Log: b.log}
	process.Go(announcer.Run)
	process.Require(announcer.Announced)
	process.AppAPI("--listen", b.Listen, b.Browsers, openapi.Write, httpapi.AllowUploads(customerapi.UploadPaths...), customerapi.API{
		Rules: b.rules, BankCode: b.BankCode, Pool: b.queries, Committer: b.committer, Tokens: token.NewAuthenticator(b.keys.Token, b.rates), Proxies: b.proxies,
		Authenticator: session.Authenticator{
			Pool: b.queries, Committer: b.committer, Trail: b.trail, Keys: b.keys.Token,
			Policy: b.rules.Policy, Limiter: ratelimit.NewLimiter[session.SignInSource](b.rates, "sign_ins", "The device has tried to sign in too often."),
		},
		Sessions:   session.StartChecker(b.queries),
		Batches:    b.batches,
		Dispatcher: b.dispatcher,
		Mode:       b.mode,
		Claims:     claim.Registry{Pool: b.queries, Trail: b.trail},
		Recipients: b.recipients(b.queries),
	}.Register)
	if len(b.rules.Network.Routes) > 0 {
		process.API("--network-listen", b.NetworkListen, openapi.Network, networkapi.API{
			Inbound: clearing.Inbound{BankCode: b.BankCode, Network: b.rules.Network, Connectors: b.connectors, Pool: b.queries, Committer: b.committer, Log: b.log},
			Mode:    b.mode,
		}.Register)
	}
}

func (b bank) addOps(process *service.Process) error {
	roster, err := b.roster()
	if err != nil {
		return err
	}
	if roster.KeepsTokens() {
		prometheus.MustRegister(operator.TokenGauges{Roster: roster, Log: b.log})
	}
	backEnds := backend.Registry{Pool: b.queries, Trail: b.trail}
	office := staff.NewOffice(staff.Services{
		Rules: b.rules, BankCode: b.BankCode, Pool: b.queries, BulkPool: b.bulk, Trail: b.trail, Committer: b.committer, Dispatcher: b.dispatcher,

		Roster:       roster,
		Batches:      b.batches,
		Requests:     correction.Requests{Pool: b.queries, Trail: b.trail, Network: b.rules.Network},
		Claims:       claim.Registry{Pool: b.queries, Trail: b.trail},
		TrialBalance: &verification.TrialBalancer{Pool: b.bulk},
		SealKeys:     b.keys.Seal,
		Mode:         b.mode,

		Notifications: notification.Resender{Pool: b.queries, Trail: b.trail},
		Statements:    b.statements(),
		BackEnds:      backEnds,
		BackEndTokens: backend.NewTokens(backEnds, b.rates),
	})
	api, pages := opsapi.API{Office: office, URL: b.OpsURL}, console.Console{Office: office, Log: b.log, Routes: b.rules.Network.RouteNames()}
	process.API("--ops-listen", b.OpsListen, openapi.Ops, httpapi.AllowUploads(opsapi.UploadPath, console.UploadPath), api.Register, pages.Register,
		httpapi.AlsoDocument(ledgerapi.Prefix, openapi.Ledger), ledgerapi.API{Office: office, Log: b.log}.Register)
	return nil
}

func (b bank) addWorker(process *service.Process) error {
	if err := b.createCheckpointsDir(b.log); err != nil {
		return err
	}
	prometheus.MustRegister(overview.Gauges{Pool: b.queries, PeriodLength: b.PeriodLength, Network: b.rules.Network, SealKeys: b.keys.Seal, Log: b.log})
	process.Go((&agenda.Worker{Rules: b.rules, Pool: b.working, Dispatcher: b.dispatcher, UnderCap: b.mode.UnderCap}).Run)
	process.Go(bookkeeping.Expirer{Pool: b.working, Committer: b.committer, Log: b.log}.Run)
	process.Go(batch.Runner{Service: b.batches, Working: b.working, Room: b.roomForBulk, Log: b.log}.Run)
	process.Go((&standingorder.Runner{Rules: b.rules, Pool: b.working, Committer: b.batches.Committer, Room: b.roomForBulk, Log: b.log}).Run)
	process.Go(func(ctx context.Context) error { return b.recipients(b.notifying).NameThosePaid(ctx, b.log) })
	verifier := b.verifier(b.bulk, b.keys)
	process.Go(recovery.Prover{Watch: b.mode, Verifier: verifier}.Run)
	process.Go(job.Runner{Pool: b.working, Lease: b.JobLease, Log: b.log, Jobs: []job.Job{
		job.ForgetAddresses(b.bulk), job.ForgetExpired(b.bulk),
		periods.Keeper{Pool: b.bulk, Trail: b.trail, Log: b.log}.Job(b.PeriodLength).NotBefore(mode.Institutions),
		erasure.Eraser{Pool: b.bulk, Trail: b.trail}.Job().NotBefore(mode.Institutions),
		stale.Job(correction.Requests{Pool: b.bulk, Trail: b.trail, Network: b.rules.Network}, claim.Registry{Pool: b.bulk, Trail: b.trail}).NotBefore(mode.Institutions),
		settlement.Settler{Pool: b.bulk, Trail: b.trail, Committer: b.committer, Currency: b.rules.Network.Currency}.Job().NotBefore(mode.Institutions),
		b.statements().FetchJob().NotBefore(mode.Institutions), b.statements().RecheckJob().NotBefore(mode.Institutions),
		seal.Sealer{Pool: b.bulk, Keys: b.keys.Seal, Folder: seal.Folder(b.CheckpointsDir), Log: b.log}.Job(),
		seal.Folder(b.CheckpointsDir).PackJob(b.bulk),
		verifier.Job(b.log), verifier.RoutineJob(b.log),
		cut.Cutter{Pool: b.bulk, Trail: b.trail, Keys: b.keys.Seal, Log: b.log}.Job(),
	}}.Run)
	return b.addNotifier(process)
}

// roomForBulk returns how many of some payments of a batch, or of standing orders, may start now.
func (b bank) roomForBulk(ctx context.Context, wanted int) int {
	if b.committer.Crowded() {
		return 0
	}
	return b.mode.Room(ctx, wanted)
}

func (b bank) recipients(pool *pgxpool.Pool) recipient.Directory {
	return recipient.Directory{BankCode: b.BankCode, Network: b.rules.Network, Pool: pool, Committer: b.committer, Gateway: b.dispatcher.Gateway}
}

func (b bank) statements() *reconcile.Reconciler {
	return &reconcile.Reconciler{Network: b.rules.Network, Connectors: b.connectors, Pool: b.bulk, Committer: b.committer, Trail: b.trail, Log: b.log}
}

func (b bank) relay(ctx context.Context) error {
	go b.cluster.WatchReplication(ctx, string(b.Topic), b.log)
	publisher := kafka.NewPublisher(b.cluster)
	outbox.Relay{
		Pool: b.relaying, Publisher: publisher, Topic: string(b.Topic), Log: b.log,
		EnsureTopic: func(ctx context.Context, partitions int) error {
			if err := b.mode.Witnesses.ConsultKafka(ctx, b.relaying); err != nil {
				return err
			}
			return publisher.EnsureTopic(ctx, string(b.Topic), kafka.TopicLayout{Partitions: partitions, Retention: b.TopicRetention})
		},
	}.Run(ctx)
	return publisher.Close()
}
