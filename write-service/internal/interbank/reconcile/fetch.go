package reconcile

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// fetch takes in what is new of a day, or all of it if nothing more can be booked on it.
func (m *matcher) fetch(ctx context.Context, fetcher connector.StatementFetcher, day, askedAt time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	start, end := calendar.Midnight(day), calendar.Midnight(day.AddDate(0, 0, 1))
	if askedAt.Before(end.Add(m.settings().Statements.Grace)) {
		return m.fetchWhatIsNew(ctx, fetcher, day, start, end)
	}
	if err := m.download(ctx, fetcher, day, nil); err != nil {
		return err
	}
	return m.withRouteLock(ctx, func(tx pgx.Tx) error {
		if err := queries.On(tx).ForgetOpenDay(ctx, m.route, day); err != nil {
			return err
		}
		return queries.On(tx).AddFetchedDay(ctx, queries.AddFetchedDayParams{Route: m.route, StartsAt: start, EndsAt: end})
	})
}

func (m *matcher) fetchWhatIsNew(ctx context.Context, fetcher connector.StatementFetcher, day, start, end time.Time) error {
	known, err := queries.On(m.Pool).GetOpenDay(ctx, queries.GetOpenDayParams{Route: m.route, Day: day, StartsAt: start, EndsAt: end})
	if err != nil {
		return err
	}
	open := &openDay{}
	if err := json.Unmarshal(known.Digests, &open.matched); err != nil {
		return err
	}
	// It starts within what is covered, so that it leaves no gap, and on the minute, so that it splits no slot.
	if since := known.CoveredUntil.Add(-m.settings().Statements.Grace).Truncate(time.Minute); since.After(start) {
		open.since = since
	}
	if err = m.download(ctx, fetcher, day, open); errors.Is(err, errWholeDayNeeded) {
		open.since = time.Time{}
		err = m.download(ctx, fetcher, day, open)
	}
	if err != nil {
		return err
	}
	maps.Copy(open.matched, open.fetched)
	digests, _ := json.Marshal(open.matched) // numbers cannot fail to be written
	return m.transact(ctx, func(tx pgx.Tx) error {
		return queries.On(tx).SaveOpenDay(ctx, queries.SaveOpenDayParams{Route: m.route, Day: day, Digests: digests})
	})
}

func (m *matcher) download(ctx context.Context, fetcher connector.StatementFetcher, day time.Time, open *openDay) error {
	var since time.Time
	if open != nil {
		since = open.since
	}
	body, err := fetcher.FetchStatement(ctx, day, since)
	if err != nil {
		return err
	}
	defer body.Close()
	act := m.origin.Does("statement.fetch", audit.On(id.New[id.Statement]()))
	_, _, err = m.takeIn(ctx, act, File{Route: m.route, Body: body, openDay: open})
	return err
}
