package gateway

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/sony/gobreaker/v2"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/rail"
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

// observe counts a call, and writes its one log line.
func observe(ctx context.Context, log *slog.Logger, transfer id.Transfer, t rail.Trace, cause error) {
	calls.WithLabelValues(t.Institution, t.Route, t.Call, string(t.Outcome), string(t.FailurePoint)).Inc()
	heldBack := t.Outcome == rail.NotSent && t.Code != rail.NoConnection
	if heldBack && t.Call != "payment" {
		return // an open breaker would log every waiting transfer, at every turn
	}

	line := []slog.Attr{
		slog.String("call", t.Call), slog.String("institution", t.Institution), slog.String("route", t.Route),
		slog.String("endpoint", t.Endpoint), slog.Int("request_bytes", t.RequestBytes), slog.Int("http_status", t.HTTPStatus),
		slog.String("outcome", string(t.Outcome)), slog.String("code", t.Code), slog.String("failure_point", string(t.FailurePoint)),
		slog.Time("started_at", t.StartedAt),
	}
	for _, stage := range []struct {
		name string
		at   time.Time
	}{{"connected", t.ConnectedAt}, {"written", t.WrittenAt}, {"first_byte", t.FirstByteAt}, {"done", t.DoneAt}} {
		if stage.at.IsZero() {
			continue
		}
		line = append(line, slog.Time(stage.name+"_at", stage.at))
		if !heldBack {
			stageSeconds.WithLabelValues(t.Institution, t.Route, stage.name).Observe(stage.at.Sub(t.StartedAt).Seconds())
		}
	}
	if !transfer.IsZero() {
		line = append(line, slog.String("transfer_id", transfer.String()), slog.String("reference", t.Reference))
	}
	if t.Said != "" {
		line = append(line, slog.String("said", t.Said))
	}
	if cause != nil {
		line = append(line, slog.Any("error", cause))
	}
	level := slog.LevelInfo
	if t.FailurePoint != "" || t.Code == rail.Inconclusive {
		level = slog.LevelWarn
	}
	log.LogAttrs(ctx, level, "called the network", line...)
}

func observeBreaker(log *slog.Logger, p path, from, to gobreaker.State) {
	switch {
	case from == gobreaker.StateClosed:
		circuitOpen.WithLabelValues(p.institution, p.route).Set(1)
		log.Warn("a circuit breaker opened", "institution", p.institution, "route", p.route)
	case to == gobreaker.StateClosed:
		circuitOpen.WithLabelValues(p.institution, p.route).Set(0)
		log.Info("a circuit breaker closed", "institution", p.institution, "route", p.route)
	}
}
