package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// OverdueDay is a day of a route that should have a statement by now, and has none.
type OverdueDay struct {
	Route string
	Day   time.Time
	DueAt time.Time
}

// ListOverdueDays returns the last year's, oldest first. A route needs no statement
// until it comes into use, which is on the day of its first posting or its first statement.
func ListOverdueDays(ctx context.Context, db postgres.DB, network *routing.Network) (overdue []OverdueDay, err error) {
	for _, route := range slices.Sorted(maps.Keys(network.Routes)) {
		allowance := network.Routes[route].StatementAllowance()
		latest := calendar.DayOf(clock.Now().Add(-allowance)).AddDate(0, 0, -1)
		days, err := queries.On(db).ListDaysWithoutStatement(ctx, queries.ListDaysWithoutStatementParams{
			Route: route, Earliest: latest.AddDate(-1, 0, 0), Latest: latest,
		})
		if err != nil {
			return nil, err
		}
		for _, day := range days {
			overdue = append(overdue, OverdueDay{route, day, calendar.Midnight(day.AddDate(0, 0, 1)).Add(allowance)})
		}
	}
	slices.SortStableFunc(overdue, func(a, b OverdueDay) int { return a.DueAt.Compare(b.DueAt) })
	return overdue, nil
}

// noteFirstTraffic searches the postings since its last run, until it has found one that the route carried.
func (m *matcher) noteFirstTraffic(ctx context.Context) error {
	traffic, err := queries.On(m.Pool).GetRouteTraffic(ctx, m.route, ledger.ClearingAccount.Number(m.Network.Currency))
	for after := traffic.SearchedThrough; err == nil && !traffic.Found && after < traffic.LastSequenceNo; after += batchSize {
		err = m.transact(ctx, func(tx pgx.Tx) (err error) {
			traffic.Found, err = queries.On(tx).SearchRouteTraffic(ctx, queries.SearchRouteTrafficParams{
				Route: m.route, AccountID: traffic.AccountID, After: after, Through: min(after+batchSize, traffic.LastSequenceNo),
			})
			return err
		})
	}
	return err
}
