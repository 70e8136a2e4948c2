package overview

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const scrapeBudget = 3 * time.Second

var (
	queueItems = prometheus.NewDesc("wonjang_queue_items", "What waits in each queue, counted up to 10,000.", []string{"queue"}, nil)
	queueAge   = prometheus.NewDesc("wonjang_queue_oldest_seconds", "How long the oldest item has waited; 0 if there is none.", []string{"queue"}, nil)
	attention  = prometheus.NewDesc("wonjang_transfers_needing_attention", "Transfers in the operators' queue.", []string{"reason"}, nil)

	breakLabels = []string{"route", "currency", "status", "cause", "urgent"}
	breakCount  = prometheus.NewDesc("wonjang_unreconciled_breaks", "Differences from the statements that still stand, counted up to 10,000.", breakLabels, nil)
	breakAmount = prometheus.NewDesc("wonjang_unreconciled_amount", "Their sum, in minor units.", breakLabels, nil)

	findings = prometheus.NewDesc("wonjang_verification_findings", "Findings of the last full verification that ended; 0 if none has.", nil, nil)
	verified = prometheus.NewDesc("wonjang_verification_timestamp_seconds", "When that was; 0 if none has.", nil, nil)

	routineFindings = prometheus.NewDesc("wonjang_routine_verification_findings", "Findings of routine verification that no full one has cleared.", nil, nil)
	routineCurrent  = prometheus.NewDesc("wonjang_routine_verification_timestamp_seconds", "The time up to which it has checked what was sealed; 0 if it has not begun.", nil, nil)
	cutWait         = prometheus.NewDesc("wonjang_cut_wait_seconds", "How long the oldest period without sealed opening balances has been open; 0 if there is none.", nil, nil)

	toImport = prometheus.NewDesc("wonjang_import_accounts_remaining", "Accounts that approved imports have not opened yet.", nil, nil)
)

// Gauges is the overview for Prometheus. It reads the ledger at each scrape and
// remembers nothing, so what it cannot read goes absent and never looks well.
type Gauges struct {
	Pool     *pgxpool.Pool
	Network  *routing.Network
	SealKeys *keyfile.File
	Log      *slog.Logger

	PeriodLength time.Duration
}

// Describe implements prometheus.Collector.
func (Gauges) Describe(out chan<- *prometheus.Desc) {
	for _, each := range []*prometheus.Desc{queueItems, queueAge, attention, breakCount, breakAmount, daysWithoutStatement, findings, verified, routineFindings, routineCurrent, cutWait, toImport, periodCount, periodOverdue} {
		out <- each
	}
}

type report func(gauge *prometheus.Desc, value float64, labels ...string)

// Collect implements prometheus.Collector.
func (g Gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeBudget)
	defer cancel()
	var gauges []prometheus.Metric
	add := func(gauge *prometheus.Desc, value float64, labels ...string) {
		gauges = append(gauges, prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, value, labels...))
	}
	// All or none, since an empty queue of breaks has no series of its own to miss.
	if err := errors.Join(g.queues(ctx, add), g.attention(ctx, add), g.breaks(ctx, add), g.missingStatements(ctx, add), g.verification(ctx, add), g.cuts(ctx, add), g.imports(ctx, add), g.periods(ctx, add)); err != nil {
		g.Log.WarnContext(ctx, "the queues could not be read for /metrics", "error", err)
		return
	}
	for _, gauge := range gauges {
		out <- gauge
	}
}

func (g Gauges) queues(ctx context.Context, add report) error {
	queues, operatorsErr := queries.On(g.Pool).ListOperatorQueues(ctx, maxCounted)
	workers, workersErr := queries.On(g.Pool).ListWorkerQueues(ctx, maxCounted)
	for _, q := range workers {
		queues = append(queues, queries.ListOperatorQueuesRow(q))
	}
	for _, q := range queues {
		add(queueItems, float64(q.Count), q.Name)
		add(queueAge, q.OldestSeconds, q.Name)
	}
	return errors.Join(operatorsErr, workersErr)
}

func (g Gauges) attention(ctx context.Context, add report) error {
	groups, err := queries.On(g.Pool).CountTransfersNeedingAttention(ctx, maxCounted)
	for _, group := range groups {
		add(attention, float64(group.Count), group.Reason)
	}
	return err
}

func (g Gauges) breaks(ctx context.Context, add report) error {
	groups, err := queries.On(g.Pool).SumUnclearedBreaks(ctx, maxCounted)
	for _, group := range groups {
		labels := []string{group.Route, string(group.Currency), group.Status, group.SuggestedCause, strconv.FormatBool(group.Urgent)}
		add(breakCount, float64(group.Count), labels...)
		add(breakAmount, group.Total, labels...)
	}
	return err
}

func (g Gauges) verification(ctx context.Context, add report) error {
	latest, err := verification.List(ctx, g.Pool, id.Verification(uuid.Max), 3) // at most two are open
	var found, at int64
	for _, v := range latest {
		if !v.FinishedAt.IsZero() {
			found, at = v.FindingCount, v.FinishedAt.Unix()
			break
		}
	}
	add(findings, float64(found))
	add(verified, float64(at))
	routine, routineErr := verification.FindRoutine(ctx, g.Pool, g.SealKeys.Ring())
	add(routineFindings, float64(routine.FindingCount))
	add(routineCurrent, float64(max(routine.CurrentAt.Unix(), 0)))
	return errors.Join(err, routineErr)
}

func (g Gauges) cuts(ctx context.Context, add report) error {
	waiting, err := queries.On(g.Pool).GetPeriodWithoutCut(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		add(cutWait, 0)
		return nil
	}
	add(cutWait, clock.Now().Sub(waiting.OpenedAt).Seconds())
	return err
}

func (g Gauges) imports(ctx context.Context, add report) error {
	remaining, err := queries.On(g.Pool).CountAccountsToImport(ctx)
	add(toImport, float64(remaining))
	return err
}
