package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	// maxDaysToFetch is how many of a route's days one run fetches: today, and a month of earlier ones.
	maxDaysToFetch = 1 + 31
	// maxRechecks is how many of a route's breaks one run compares again. A longer queue takes several runs.
	maxRechecks = 4000
)

// jobOnEachRoute returns a job that goes on past a route that fails, so that one network cannot hold up the others.
func (r *Reconciler) jobOnEachRoute(name string, every time.Duration, work func(context.Context, *matcher) error) job.Job {
	return job.Job{Name: name, Every: every, Work: func(ctx context.Context, run job.Run) (failures error) {
		for _, route := range slices.Sorted(maps.Keys(r.Network.Routes)) {
			m := &matcher{Reconciler: r, route: route, origin: audit.BySystem(name)}
			m.transact = func(ctx context.Context, work func(pgx.Tx) error) error { return run.Commit(ctx, r.Pool, work) }
			if err := work(ctx, m); err != nil {
				failures = errors.Join(failures, fmt.Errorf("route %s: %w", route, err))
			}
		}
		return failures
	}}
}

// FetchJob returns the job that takes in what is new in each route's statement of today, and every
// earlier day that has not been fetched whole. It skips a route whose statements cannot be
// fetched. No period of that route is then covered, so nothing is taken to be missing from it.
func (r *Reconciler) FetchJob() job.Job {
	return r.jobOnEachRoute("fetch_statements", time.Hour, func(ctx context.Context, m *matcher) (failures error) {
		failures = m.noteFirstTraffic(ctx)
		fetcher, canFetch := r.Connectors[m.route].(connector.StatementFetcher)
		if !canFetch || m.settings().Statements.UploadOnly {
			return failures
		}
		var days []queries.ListDaysToFetchRow
		err := m.transact(ctx, func(tx pgx.Tx) (err error) {
			if err = m.addRoute(ctx, tx); err == nil {
				days, err = queries.On(tx).ListDaysToFetch(ctx, maxDaysToFetch, m.route)
			}
			return err
		})
		if err != nil {
			return errors.Join(failures, err)
		}
		// The newest comes first, so that a debit is never judged without a reversal that has already followed it.
		for _, d := range days {
			if err := m.fetch(ctx, fetcher, d.Day, d.Now); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", d.Day.Format(time.DateOnly), err))
			}
		}
		return failures
	})
}

// RecheckJob returns the job that compares breaks again, and so clears those whose difference
// has gone. It also compares the references whose watches have fallen due, and finishes any withdrawal that was cut short.
func (r *Reconciler) RecheckJob() job.Job {
	stoppedAt := map[string]string{} // by route, the last reference that this worker's previous run reached
	return r.jobOnEachRoute("recheck_breaks", 5*time.Second, func(ctx context.Context, m *matcher) error {
		if err := m.carryOutWithdrawals(ctx); err != nil {
			return err
		}
		q := queries.On(r.Pool)
		watched, err := q.ListDueWatches(ctx, m.route, maxRechecks)
		if err != nil {
			return err
		}
		broken, err := q.ListUnclearedBreakReferences(ctx, queries.ListUnclearedBreakReferencesParams{
			Route: m.route, After: stoppedAt[m.route], MaxRows: maxRechecks,
		})
		if err != nil {
			return err
		}
		stoppedAt[m.route] = ""
		if len(broken) == maxRechecks {
			stoppedAt[m.route] = broken[len(broken)-1]
		}
		return m.matchAgain(ctx, append(watched, broken...))
	})
}
