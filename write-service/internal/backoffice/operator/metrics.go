package operator

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var (
	signIns = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_console_sign_ins_total", Help: "Attempts to sign in to the console. The result is ok, or the code of the refusal.",
	}, []string{"way", "result"})
	emergencyRequests = promauto.NewCounter(prometheus.CounterOpts{
		Name: "wonjang_emergency_token_requests_total", Help: "Requests that an operator's token was accepted for because the identity provider was down.",
	})
	tokens = prometheus.NewDesc("wonjang_operator_tokens", "The tokens of enabled operators, by how near they are to expiry.", []string{"state"}, nil)
)

func countSignIn(way string, err error) {
	result := "ok"
	if err != nil {
		result = cmp.Or(problem.CodeOf(err), "internal")
	}
	signIns.WithLabelValues(way, result).Inc()
}

// TokenGauges counts operators' tokens at each scrape.
type TokenGauges struct {
	Roster Roster
	Log    *slog.Logger
}

// Describe implements prometheus.Collector.
func (TokenGauges) Describe(out chan<- *prometheus.Desc) { out <- tokens }

// Collect implements prometheus.Collector.
func (g TokenGauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	now := clock.Now()
	counted, err := queries.On(g.Roster.Pool).CountOperatorTokens(ctx, now.Add(g.Roster.warning()), now)
	if err != nil {
		g.Log.WarnContext(ctx, "operators' tokens could not be counted for /metrics", "error", err)
		return
	}
	for state, count := range map[TokenState]int64{
		TokenUnlimited: counted.Unlimited, TokenValid: counted.Valid, TokenExpiring: counted.Expiring, TokenExpired: counted.Expired,
	} {
		out <- prometheus.MustNewConstMetric(tokens, prometheus.GaugeValue, float64(count), string(state))
	}
}
