package gateway

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/sony/gobreaker/v2"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

var (
	calls = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_rail_calls_total", Help: "Calls to the network, by how they ended.",
	}, []string{"institution", "route", "call", "outcome", "failure_point"})
	stageSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "wonjang_rail_stage_seconds", Help: "Time from the start of a call to each stage that it reached.",
		Buckets: prometheus.ExponentialBuckets(0.001, 3, 10),
	}, []string{"institution", "route", "stage"})
	circuitOpen = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "wonjang_rail_circuit_open", Help: "1 from when a circuit breaker opens until a call succeeds.",
	}, []string{"institution", "route"})
)

// observe counts a call, and writes its one log line. A payment that settles has the same in the audit trail, so
// its line is for debugging, unless the request is traced.
func observe(ctx context.Context, log *slog.Logger, transfer id.Transfer, record rail.CallRecord, cause error, traced bool) {
	calls.WithLabelValues(record.Institution, record.Route, string(record.Kind), string(record.Outcome), string(record.FailurePoint)).Inc()
	heldBack := record.Outcome == rail.NotSent && record.Code != rail.NoConnection // by the bank itself
	if heldBack && record.Kind != rail.PaymentCall && record.Kind != rail.SendBackCall {
		return // or an open breaker would log a line for every inquiry about every waiting transfer
	}
	stages := [...]struct {
		name string
		at   time.Time
	}{{"connected", record.ConnectedAt}, {"written", record.WrittenAt}, {"first_byte", record.FirstByteAt}, {"done", record.DoneAt}}
	for _, stage := range stages {
		if !heldBack && !stage.at.IsZero() {
			stageSeconds.WithLabelValues(record.Institution, record.Route, stage.name).Observe(stage.at.Sub(record.StartedAt).Seconds())
		}
	}

	level := slog.LevelInfo
	switch {
	case record.FailurePoint != "" || record.Code == rail.Inconclusive:
		level = slog.LevelWarn
	case record.Kind == rail.PaymentCall && record.Outcome == rail.Settled && !traced:
		level = slog.LevelDebug
	}
	if !log.Enabled(ctx, level) {
		return
	}
	line := []slog.Attr{
		slog.String("call", string(record.Kind)), slog.String("institution", record.Institution), slog.String("route", record.Route),
		slog.String("endpoint", record.Endpoint), slog.Int("request_bytes", record.RequestBytes), slog.Int("http_status", record.HTTPStatus),
		slog.String("outcome", string(record.Outcome)), slog.String("code", record.Code), slog.String("failure_point", string(record.FailurePoint)),
		slog.Time("started_at", record.StartedAt),
	}
	for _, stage := range stages {
		if !stage.at.IsZero() {
			line = append(line, slog.Time(stage.name+"_at", stage.at))
		}
	}
	if !transfer.IsZero() {
		line = append(line, slog.String("transfer_id", transfer.String()), slog.String("reference", record.Reference))
	}
	if record.Detail != "" {
		line = append(line, slog.String("said", record.Detail))
	}
	if cause != nil {
		line = append(line, slog.Any("error", cause))
	}
	log.LogAttrs(ctx, level, "called the network", line...)
}

func observeBreaker(log *slog.Logger, p destination, from, to gobreaker.State) {
	switch {
	case from == gobreaker.StateClosed:
		circuitOpen.WithLabelValues(p.institution, p.route).Set(1)
		log.Warn("a circuit breaker opened", "institution", p.institution, "route", p.route)
	case to == gobreaker.StateClosed:
		circuitOpen.WithLabelValues(p.institution, p.route).Set(0)
		log.Info("a circuit breaker closed", "institution", p.institution, "route", p.route)
	}
}
