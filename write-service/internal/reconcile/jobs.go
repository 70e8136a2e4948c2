package reconcile

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/gateway"
	"github.com/wonjang/wonjang/write-service/internal/job"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

const (
	mostDaysAtOnce = 31
	// recheckedAtOnce is how many breaks of a route one run compares again. A longer queue takes turns.
	recheckedAtOnce = 4000
)

//go:embed sql/missed_days.sql
var missedDaysSQL string

// eachRoute goes on past a route that fails, so that one gateway cannot hold up the others.
func (d *Desk) eachRoute(name string, every time.Duration, work func(context.Context, *matcher) error) job.Job {
	return job.Job{Name: name, Every: every, Work: func(ctx context.Context, run job.Run) (failures error) {
		for _, route := range slices.Sorted(maps.Keys(d.Network.Routes)) {
			m := &matcher{Desk: d, route: route, origin: audit.BySystem(name), commit: func(ctx context.Context, work func(pgx.Tx) error) error {
				return run.Commit(ctx, d.Bulk, work)
			}}
			if err := work(ctx, m); err != nil {
				failures = errors.Join(failures, fmt.Errorf("route %s: %w", route, err))
			}
		}
		return failures
	}}
}

// Fetch is the job that takes in each route's statement of today so far, and of
// every earlier day that it has not had whole.
func (d *Desk) Fetch(client *gateway.Client) job.Job {
	return d.eachRoute("fetch_statements", time.Hour, func(ctx context.Context, m *matcher) (failures error) {
		if d.Network.Routes[m.route].Statements.UploadOnly {
			return nil
		}
		var now time.Time
		var missed []time.Time
		err := m.commit(ctx, func(tx pgx.Tx) error {
			if err := m.addRoute(ctx, tx); err != nil {
				return err
			}
			return tx.QueryRow(ctx, missedDaysSQL, m.route, mostDaysAtOnce).Scan(&now, &missed)
		})
		if err != nil {
			return err
		}
		// The newest first, so that a debit is never judged before a reversal that has already followed it.
		for _, day := range slices.Backward(append(missed, calendar.DayOf(now))) {
			if err := m.fetch(ctx, client, day, now); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", day.Format(time.DateOnly), err))
			}
		}
		return failures
	})
}

func (m *matcher) fetch(ctx context.Context, client *gateway.Client, day, askedAt time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, Budget)
	defer cancel()
	body, err := client.Statement(ctx, m.route, day)
	if err != nil {
		return err
	}
	defer body.Close()
	if _, _, err = m.takeIn(ctx, m.origin.Does("statement.fetch", audit.On(id.New[id.Statement]())), File{Route: m.route, Body: body}); err != nil {
		return err
	}
	whole := statement.Period{From: calendar.Midnight(day), To: calendar.Midnight(day.AddDate(0, 0, 1))}
	if askedAt.Before(whole.To.Add(m.Network.Routes[m.route].Statements.Grace)) {
		return nil // more may yet be booked on that day
	}
	return m.extend(ctx, "fetched", whole)
}

// Recheck is the job that compares breaks again, and so clears those whose difference
// has gone. It also looks at money that was on its way when its statement came.
func (d *Desk) Recheck() job.Job {
	after := map[string]string{} // by route, the reference at which this worker's last run stopped
	return d.eachRoute("recheck_breaks", 5*time.Second, func(ctx context.Context, m *matcher) error {
		due, err := postgres.All(ctx, d.Bulk, pgx.RowTo[string], `SELECT reference FROM statement_watches WHERE route = $1 AND due_at <= now() LIMIT $2`,
			m.route, recheckedAtOnce)
		if err != nil {
			return err
		}
		standing, err := postgres.All(ctx, d.Bulk, pgx.RowTo[string], `SELECT reference FROM breaks
			WHERE status <> 'cleared' AND reference > $2 AND route = $1 ORDER BY reference LIMIT $3`, m.route, after[m.route], recheckedAtOnce)
		if err != nil {
			return err
		}
		if after[m.route] = ""; len(standing) == recheckedAtOnce {
			after[m.route] = standing[len(standing)-1]
		}
		return m.matchAll(ctx, append(due, standing...))
	})
}
