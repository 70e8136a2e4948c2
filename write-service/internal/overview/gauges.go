package overview

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/verification"
)

const scrapeBudget = 3 * time.Second

//go:embed machine_queues.sql
var selectMachineQueues string

var (
	queueItems = prometheus.NewDesc("wonjang_queue_items", "What waits in each queue, counted up to 10,000.", []string{"queue"}, nil)
	queueAge   = prometheus.NewDesc("wonjang_queue_oldest_seconds", "How long the oldest item has waited; 0 if there is none.", []string{"queue"}, nil)
	attention  = prometheus.NewDesc("wonjang_transfers_needing_attention", "Transfers in the operators' queue.", []string{"reason"}, nil)

	breakLabels = []string{"route", "currency", "status", "cause", "urgent"}
	breakCount  = prometheus.NewDesc("wonjang_unreconciled_breaks", "Differences from the statements that still stand, counted up to 10,000.", breakLabels, nil)
	breakAmount = prometheus.NewDesc("wonjang_unreconciled_amount", "Their sum, in minor units.", breakLabels, nil)

	findings = prometheus.NewDesc("wonjang_verification_findings", "Findings of the last verification that ended; 0 if none has.", nil, nil)
	verified = prometheus.NewDesc("wonjang_verification_timestamp_seconds", "When that was; 0 if none has.", nil, nil)
)

// Gauges is the overview for Prometheus. It reads the ledger at each scrape and
// remembers nothing, so what it cannot read goes absent and never looks well.
type Gauges struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
}

// Describe implements prometheus.Collector.
func (Gauges) Describe(out chan<- *prometheus.Desc) {
	for _, each := range []*prometheus.Desc{queueItems, queueAge, attention, breakCount, breakAmount, findings, verified} {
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
	if err := errors.Join(g.queues(ctx, selectQueues, add), g.queues(ctx, selectMachineQueues, add),
		g.attention(ctx, add), g.breaks(ctx, add), g.verification(ctx, add)); err != nil {
		g.Log.WarnContext(ctx, "the queues could not be read for /metrics", "error", err)
		return
	}
	for _, gauge := range gauges {
		out <- gauge
	}
}

func (g Gauges) queues(ctx context.Context, query string, add report) error {
	var name string
	var items, age float64
	rows, _ := g.Pool.Query(ctx, `SELECT name, items, greatest(extract(epoch FROM now() - oldest), 0)
		FROM (`+query+`) q (name, items, capped, oldest)`, maxCounted)
	_, err := pgx.ForEachRow(rows, []any{&name, &items, &age}, func() error {
		add(queueItems, items, name)
		add(queueAge, age, name)
		return nil
	})
	return err
}

func (g Gauges) attention(ctx context.Context, add report) error {
	var reason string
	var count float64
	rows, _ := g.Pool.Query(ctx, `SELECT attention, count(*)
		FROM (SELECT attention FROM transfers WHERE attention IS NOT NULL ORDER BY id LIMIT $1) q GROUP BY 1`, maxCounted)
	_, err := pgx.ForEachRow(rows, []any{&reason, &count}, func() error {
		add(attention, count, reason)
		return nil
	})
	return err
}

// breaks takes the open ones most urgent first, so that no number of others can hide those.
func (g Gauges) breaks(ctx context.Context, add report) error {
	var route, currency, status, cause, urgent string
	var count, amount float64
	rows, _ := g.Pool.Query(ctx, `SELECT route, currency, status, suggested_cause, urgent::text, count(*), sum(amount)
		FROM ((SELECT * FROM breaks WHERE status = 'open' ORDER BY NOT urgent, -amount, opened_at, id LIMIT $1)
		      UNION ALL (SELECT * FROM breaks WHERE status = 'confirmed' ORDER BY id DESC LIMIT $1)) q
		GROUP BY 1, 2, 3, 4, 5`, maxCounted)
	_, err := pgx.ForEachRow(rows, []any{&route, &currency, &status, &cause, &urgent, &count, &amount}, func() error {
		add(breakCount, count, route, currency, status, cause, urgent)
		add(breakAmount, amount, route, currency, status, cause, urgent)
		return nil
	})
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
	return err
}
