package overview

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var (
	periodCount   = prometheus.NewDesc("wonjang_periods", "Periods of history in each state.", []string{"state"}, nil)
	periodOverdue = prometheus.NewDesc("wonjang_period_overdue_seconds", "How long ago the open period should have ended; 0 if it is not due.", nil, nil)
)

func (g Gauges) periods(ctx context.Context, add report) error {
	open, err := queries.On(g.Pool).GetOpenPeriod(ctx)
	if err != nil {
		return err
	}
	add(periodOverdue, max(clock.Now().Sub(open.OpenedAt)-g.PeriodLength, 0).Seconds())
	rows, err := queries.On(g.Pool).CountPeriods(ctx)
	counts := map[string]int64{}
	for _, row := range rows {
		counts[row.State] = row.Count
	}
	for _, state := range periods.States {
		add(periodCount, float64(counts[state]), state)
	}
	return err
}
