package overview

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var daysWithoutStatement = prometheus.NewDesc("wonjang_days_without_statement", "Days of the last year whose statement is overdue.", []string{"route"}, nil)

func missingStatements(ctx context.Context, pool *pgxpool.Pool, network *routing.Network) ([]opsmodel.MissingStatement, error) {
	days, err := reconcile.ListOverdueDays(ctx, pool, network)
	missing := make([]opsmodel.MissingStatement, len(days))
	for i, d := range days {
		missing[i] = opsmodel.MissingStatement{Route: d.Route, Day: d.Day.Format(time.DateOnly), DueAt: d.DueAt.UTC()}
	}
	return missing, err
}

func queueOf(missing []opsmodel.MissingStatement) opsmodel.Queue {
	queue := opsmodel.Queue{Name: "missing-statements", Count: int64(len(missing))}
	if len(missing) > 0 {
		queue.OldestAt = missing[0].DueAt
	}
	return queue
}

func (g Gauges) missingStatements(ctx context.Context, add report) error {
	missing, err := missingStatements(ctx, g.Pool, g.Network)
	days := map[string]float64{}
	for _, m := range missing {
		days[m.Route]++
	}
	for route := range g.Network.Routes {
		add(daysWithoutStatement, days[route], route)
	}
	queue, waited := queueOf(missing), time.Duration(0)
	if queue.Count > 0 {
		waited = clock.Now().Sub(queue.OldestAt)
	}
	add(queueItems, float64(queue.Count), queue.Name)
	add(queueAge, waited.Seconds(), queue.Name)
	return err
}
